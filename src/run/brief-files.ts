import { lstatSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError } from '../base/errors.ts';
import { type Brief, provenance } from '../briefs/compile.ts';
import { statOf } from '../repo/checkout.ts';
import { writeAtomically } from '../repo/write.ts';

export interface BriefChanges {
  /** Briefs that are missing or out of date. */
  stale: Brief[];
  /** Files that we wrote earlier, unchanged since, and that no agent needs now. */
  obsolete: string[];
  /** Why some of the briefs may not be written. */
  obstacles: string[];
}

const contentOf = (path: string): string =>
  lstatSync(path).isFile() ? readFileSync(path, 'utf8').replaceAll('\r\n', '\n') : '';

/** What writing the briefs into a directory would change. */
export function compareBriefs(briefs: Brief[], dir: string): BriefChanges {
  const present = new Set(statOf(dir) ? readdirSync(dir) : []);
  const changes: BriefChanges = { stale: [], obsolete: [], obstacles: [] };
  for (const brief of briefs) {
    const path = join(dir, brief.name);
    // On a disk that ignores case, the name in the listing may differ from ours.
    const content = lstatSync(path, { throwIfNoEntry: false }) ? contentOf(path) : undefined;
    for (const name of content === undefined ? [] : present)
      if (name.toLowerCase() === brief.name.toLowerCase()) present.delete(name);
    if (content === brief.content.replaceAll('\r\n', '\n')) continue;
    changes.stale.push(brief);
    const origin = content === undefined ? 'compiled' : provenance(content);
    if (origin !== 'compiled')
      changes.obstacles.push(
        `${path} ${origin === 'edited' ? 'was edited after it was compiled' : 'was not written by lint-briefs'}`,
      );
  }
  changes.obsolete = [...present].filter(
    (name) => /\.(?:md|toml)$/.test(name) && provenance(contentOf(join(dir, name))) === 'compiled',
  );
  return changes;
}

/** Writes all the briefs or none, and never over or instead of a file that holds someone's own words. */
export function writeBriefs(briefs: Brief[], dir: string, { prune = true } = {}): BriefChanges {
  const changes = compareBriefs(briefs, dir);
  if (changes.obstacles.length) {
    throw new ToolError(
      `${changes.obstacles.join('; ')}. Nothing was written. Move or delete ${changes.obstacles.length > 1 ? 'them' : 'it'}, or choose another directory with --out.`,
    );
  }
  for (const { name, content } of changes.stale) writeAtomically(join(dir, name), content);
  for (const name of prune ? changes.obsolete : []) rmSync(join(dir, name));
  return changes;
}
