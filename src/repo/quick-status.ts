// `git status` for a large tree. Most of its time goes into the search for untracked files, which git can remember in an
// index. The real index is the agents' to write, so it remembers that in a copy.

import { copyFileSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { requireCheckout, statOf } from './checkout.ts';
import { parseStatus, STATUS, type Status, statusOf, tryGit } from './git.ts';

/** About 2,000 files. Below that, writing the copy costs more than it saves. */
const LARGE_INDEX = 200_000;
const SETTINGS = [
  'core.untrackedCache=true',
  'status.showUntrackedFiles=all',
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
];

/** A copy of the index as it is now, or undefined if that is small or changes meanwhile. */
function copyOf(index: string, dir: string): string | undefined {
  const stampOf = (): string => {
    const { size, ctimeMs, ino } = statSync(index);
    return `${size}-${ctimeMs}-${ino}`;
  };
  const { size = 0, mtimeMs = 0 } = statOf(index) ?? {};
  if (size < LARGE_INDEX) return undefined;
  const stamp = stampOf();
  const [copy, draft] = [`${dir}/${stamp}`, `${dir}/draft-${process.pid}`];
  if (statOf(copy)) return copy;
  mkdirSync(dir, { recursive: true });
  // Another hook may be about to use one.
  for (const name of readdirSync(dir))
    if (Date.now() - Number(statOf(`${dir}/${name}`)?.ctimeMs) > 10_000) rmSync(`${dir}/${name}`, { force: true });
  copyFileSync(index, draft);
  // Git reads the files that are as new as the index, as they may have changed within one tick.
  const seconds = Math.floor(Number(mtimeMs) / 1000);
  utimesSync(draft, seconds, seconds);
  renameSync(draft, copy);
  return stampOf() === stamp ? copy : undefined;
}

/** Without submodules. The copies of the index are kept in `dir`. */
export function quickStatus(root: string, dir: string): Status {
  const copy = copyOf(`${requireCheckout(root).gitDir}/index`, dir);
  const args = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...STATUS, '--ignore-submodules'];
  const result = copy ? tryGit(root, args, { env: { GIT_INDEX_FILE: copy, GIT_OPTIONAL_LOCKS: '1' } }) : undefined;
  // To git, an index that is gone is an empty one.
  return copy && result?.status === 0 && statOf(copy)
    ? parseStatus(result.stdout)
    : statusOf(root, '--ignore-submodules');
}
