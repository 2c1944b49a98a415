import { readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ToolError } from '../../base/errors.ts';
import { isWithin } from '../../base/paths.ts';
import { LAUNCHER } from '../../harnesses/install/launcher.ts';
import { type Checkout, checkoutsOf, realPath, statOf } from '../../repo/checkout.ts';
import { tryGit } from '../../repo/git.ts';
import { hookPath } from '../../repo/history.ts';
import { writeAtomically } from '../../repo/write.ts';
import { inHookManager } from './hook-managers.ts';

const KEPT = 'pre-commit.before-lint-briefs';
const SHEBANG = '#!/bin/sh\n';
const BLOCK = `# lint-briefs: start
if git diff --cached --name-only | grep -iE 'dispatch\\.(md|ya?ml|json)"?$' >/dev/null; then
  lint_briefs="$(git rev-parse --git-common-dir)/${LAUNCHER}"
  if [ -x node_modules/.bin/lint-briefs ]; then node_modules/.bin/lint-briefs check --staged
  elif [ -f "$lint_briefs" ]; then sh "$lint_briefs" check --staged
  else lint-briefs check --staged
  fi || exit $?
fi
# lint-briefs: end
`;
const OUR_BLOCK = /^# lint-briefs: start\r?\n[\s\S]*?^# lint-briefs: end\r?\n/m;
const CHAIN = `kept="$(dirname "$0")/${KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;

/** The file that a commit runs and that is ours to edit. Husky regenerates those in its `_` directory. */
function hookFile({ root }: Checkout): { file: string; husky: boolean } {
  const file = hookPath(root, 'pre-commit');
  const husky = basename(dirname(file)) === '_' && !!statOf(join(dirname(file), 'h'));
  const conventional = /[\\/]\.husky[\\/]_$/.test(dirname(file));
  return husky || conventional
    ? { file: join(dirname(dirname(file)), 'pre-commit'), husky: true }
    : { file, husky: false };
}

/** Whether other repositories may run a hook: it lies outside the clone, or the user's own config names its place. */
function isShared(checkout: Checkout, file: string): boolean {
  const setting = tryGit(checkout.root, ['config', '--show-scope', '--type=path', 'core.hooksPath']).stdout;
  const inside = [checkout.root, checkout.commonDir, ...checkoutsOf(checkout)].some((dir) =>
    isWithin(dir, realPath(file)),
  );
  return !inside || /^(?:global|system)\s+(?:[A-Za-z]:)?\//.test(setting);
}

/** Adds the check to the pre-commit hook, ahead of whatever is there, since that may end with `exec` or `exit`. */
export function installGitHook(checkout: Checkout): string {
  const { file, husky } = hookFile(checkout);
  if (statOf(dirname(file)) && !statOf(dirname(file))?.isDirectory())
    throw new ToolError(`hooks are switched off: core.hooksPath is ${dirname(file)}.`);
  const managed = husky ? undefined : inHookManager(checkout.root, false);
  if (managed) return managed;
  if (isShared(checkout, file))
    throw new ToolError(
      `other repositories may run ${realPath(file)} too, so it was left alone. Have it run \`lint-briefs check --staged\` in this one, or give this one hooks of its own with \`git config core.hooksPath\`.`,
    );
  const existing = statOf(file) ? readFileSync(file, 'latin1') : undefined;
  if (existing?.includes(BLOCK)) return `${file} checks staged manifests already.`;
  const write = (text: string, mode?: number): void => writeAtomically(file, Buffer.from(text, 'latin1'), mode);
  if (existing === undefined) {
    write(SHEBANG + BLOCK, 0o755);
    return `Wrote ${file}. A commit now stops if a staged manifest has errors.`;
  }
  const shebang = /^#!.*\n/.exec(existing)?.[0] ?? '';
  const runs = husky || process.platform === 'win32' || Number(statOf(file)?.mode) & 0o100;
  const isShell = shebang ? /\b(?:ba|da|z|k)?sh\b/.test(shebang) : !existing.includes('\0');
  if (runs && isShell) write(shebang + BLOCK + existing.slice(shebang.length).replace(OUR_BLOCK, ''));
  else {
    const kept = join(dirname(file), KEPT);
    if (statOf(kept)) throw new ToolError(`${kept} is in the way. Merge it into ${file}, or remove it.`);
    renameSync(file, kept);
    write(SHEBANG + BLOCK + CHAIN, 0o755);
  }
  return `Added the check to ${file}, and kept the hook that was there.`;
}

export function uninstallGitHook(checkout: Checkout): string {
  const { file } = hookFile(checkout);
  const existing = statOf(file) ? readFileSync(file, 'latin1') : '';
  if (!OUR_BLOCK.test(existing)) return inHookManager(checkout.root, true) ?? `${file} does not run lint-briefs.`;
  const rest = existing.replace(OUR_BLOCK, '');
  const kept = join(dirname(file), KEPT);
  if (rest === SHEBANG + CHAIN && statOf(kept)) renameSync(kept, file);
  else if (rest === SHEBANG) rmSync(file);
  else writeAtomically(file, Buffer.from(rest, 'latin1'));
  return `Removed the check from ${file}.`;
}
