import { readFileSync } from 'node:fs';
import { fold } from '../../base/paths.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { dispatcherBriefOf, type FrozenManifest } from '../../plan/frozen.ts';
import type { RunOptions } from '../outcomes/result.ts';
import { openRun, requireMember } from '../state/run.ts';
import { manifestNamed } from './typed-paths.ts';

/** An agent's brief, or the dispatcher's of a plan, by default the first. Some harnesses read no file under .git. */
export function readBrief(id: string, { cwd = '.', plan }: RunOptions & { plan?: string } = {}): string {
  const run = openRun(cwd);
  const manifest = plan === undefined ? (run.plan.manifests[0] as FrozenManifest) : manifestNamed(run, plan, cwd);
  const name = fold(id) === DISPATCHER ? dispatcherBriefOf(manifest) : `${requireMember(run, id).id}.md`;
  return readFileSync(`${run.dir}/briefs/${name}`, 'utf8');
}
