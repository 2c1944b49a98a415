import { dirOf } from '../base/paths.ts';
import type { Manifest } from '../formats/manifest.ts';
import { isManifestName } from '../formats/native/format.ts';
import { harnessesWith } from '../harnesses/registry.ts';
import type { Repo } from '../repo/repo.ts';
import { DISPATCHER_BRIEF } from './frozen.ts';

/** On the last line of every file that `compile` writes. */
export const BRIEF_MARK = 'Compiled by lint-briefs';

/** The manifests and compiled briefs in a tree. */
export function findPlanFiles(manifest: Manifest, repo: Repo): Set<string> {
  const named = repo.files.filter((path) => path.includes('ispatch'));
  const briefDirs = new Set([
    ...named.filter((path) => path.endsWith(DISPATCHER_BRIEF)).map(dirOf),
    ...harnessesWith('definitions').map(({ definitions }) => definitions.dir),
  ]);
  const briefs = [...briefDirs]
    .flatMap((dir) => repo.children(dir).map((name) => (dir ? `${dir}/${name}` : name)))
    .filter((path) => /\.(?:md|toml)$/.test(path) && repo.read(path)?.slice(-600).includes(BRIEF_MARK));
  return new Set([...named.filter(isManifestName), ...briefs, ...manifest.sources.map(({ file }) => file)]);
}
