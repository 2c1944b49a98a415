// What commit hooks need from the real checkout, to run in a throwaway one.

import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { below, isWithin } from '../base/paths.ts';
import { realPath, statOf } from './checkout.ts';
import { git, statusOf } from './git.ts';
import { hookPath } from './history.ts';

const HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
/** The settings of lefthook, pre-commit, lint-staged and commitlint. */
const SETTINGS =
  /(?:^|\/)(?:\.?lefthook[\w.-]*(?:\/.+)?|\.pre-commit-config\.ya?ml|\.(?:lintstaged|commitlint)rc[\w.]*|(?:lint-staged|commitlint)\.config\.\w+)$/;

const hooksDir = (root: string): string => dirname(hookPath(root, 'pre-commit'));

export function hasCommitHooks(root: string): boolean {
  const dir = hooksDir(root);
  const isConfigured = (): boolean => !!git(root, ['config', '--get-regexp', '^hook\\.'], { accept: [1] });
  return HOOKS.some((name) => statOf(`${dir}/${name}`)) || isConfigured();
}

/** Hooks need the installed packages. A folder is made anew, since to git a link is no folder, and so not ignored. */
function linkIgnored(root: string, tree: string, ignored: string[]): void {
  const link = (path: string): void => {
    if (statOf(`${tree}/${path}`)) return;
    mkdirSync(dirname(`${tree}/${path}`), { recursive: true });
    // Git does not read a `.gitignore` through a link.
    if (basename(path) === '.gitignore') cpSync(`${root}/${path}`, `${tree}/${path}`);
    else
      symlinkSync(`${root}/${path}`, `${tree}/${path}`, statOf(`${root}/${path}`)?.isDirectory() ? 'junction' : 'file');
  };
  for (const path of ignored) {
    if (!path.endsWith('/')) link(path);
    else for (const name of readdirSync(`${root}/${path}`)) link(path + name);
  }
}

/** Without its script or its settings, a hook that is not committed yet would pass everything. */
function copyUntrackedHooks(root: string, tree: string, untracked: string[]): string[] {
  const dir = realPath(hooksDir(root));
  // Husky's stubs lie in `_`, below the scripts that they run.
  const scripts = basename(dir) === '_' ? dirname(dir) : dir;
  const isScript = (path: string): boolean =>
    scripts !== root && isWithin(root, scripts) && isWithin(below(root, scripts), path);
  const paths = untracked.filter((path) => (isScript(path) || SETTINGS.test(path)) && !statOf(`${tree}/${path}`));
  for (const path of paths) cpSync(`${root}/${path}`, `${tree}/${path}`, { recursive: true });
  return paths;
}

/** Writes the user's own ignore patterns with some paths added. Returns the options that make git read them. */
function excluding(root: string, paths: string[], file: string): string[] {
  const named = git(root, ['config', '--type=path', 'core.excludesFile'], { accept: [1] }).trim();
  const own = resolve(root, named || `${process.env.XDG_CONFIG_HOME || `${homedir()}/.config`}/git/ignore`);
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}\n`);
  writeFileSync(file, `${statOf(own)?.isFile() ? readFileSync(own, 'utf8') : ''}\n${patterns.join('')}`);
  return ['-c', `core.excludesFile=${file}`];
}

/** Lends `tree` what is in no commit. Returns options for git, under which a hook's `git add -A` leaves that out. */
export function lendToHooks(root: string, tree: string, gitDir: string): string[] {
  const { ignored, untracked } = statusOf(root, '--ignore-submodules', '--ignored=matching');
  linkIgnored(root, tree, ignored);
  // The pattern that ignores a file may itself be uncommitted.
  return excluding(root, [...ignored, ...copyUntrackedHooks(root, tree, untracked)], `${gitDir}/lent`);
}
