import { worktreesDir } from '../../base/paths.ts';
import { statOf } from '../../repo/checkout.ts';
import { git } from '../../repo/git.ts';
import { listWorktrees } from '../../repo/history.ts';

/** Returns a source of directories and branches that nothing has yet, not even what an earlier run left. */
export function placeFinder(
  root: string,
  reserved: readonly { dir: string }[] = [],
): (name: string) => { dir: string; branch: string } {
  const branches = new Set(
    git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).toLowerCase().split('\n'),
  );
  const dirs = new Set([...listWorktrees(root), ...reserved.map(({ dir }) => dir)].map((dir) => dir.toLowerCase()));
  // A branch's name cannot also be a directory of branches.
  const prefix = branches.has('lint-briefs') ? 'lint-briefs-' : 'lint-briefs/';
  return (name) => {
    for (let n = 1; ; n += 1) {
      const free = n > 1 ? `${name}-${n}` : name;
      const place = { dir: `${worktreesDir(root)}/${free}`, branch: prefix + free };
      if (statOf(place.dir) || dirs.has(place.dir.toLowerCase()) || branches.has(place.branch.toLowerCase())) continue;
      dirs.add(place.dir.toLowerCase());
      return place;
    }
  };
}
