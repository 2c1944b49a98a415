import { findPackages } from '../repo/packages.ts';
import type { RepoView } from '../repo/repo.ts';

const LINT_STAGED_CONFIGS = [
  '.lintstagedrc',
  ...['json', 'yaml', 'yml', 'js', 'mjs', 'cjs'].map((end) => `.lintstagedrc.${end}`),
  ...['js', 'mjs', 'cjs', 'ts'].map((end) => `lint-staged.config.${end}`),
];
export const LEFTHOOK_CONFIGS = [
  'lefthook',
  '.lefthook',
  '.config/lefthook',
  'lefthook-local',
  '.lefthook-local',
].flatMap((name) => ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((end) => `${name}.${end}`));
export const PRE_COMMIT_CONFIGS = ['.pre-commit-config.yaml', '.pre-commit-config.yml'];

/** The tool, if any, that would hide or reset uncommitted work while a commit's hooks run, once those are installed. */
export function stashingHook(view: RepoView, installedHook: string): string | undefined {
  if (PRE_COMMIT_CONFIGS.some((file) => view.kind(file))) return 'pre-commit';
  if (LEFTHOOK_CONFIGS.some((file) => view.read(file)?.includes('pre-commit'))) return 'lefthook';
  const hooks = `${installedHook}\n${view.read('.husky/pre-commit') ?? ''}`.replace(/^\s*#.*/gm, '');
  const manifest = view.read('package.json') ?? '';
  if (/lint-staged[^\n"]*--no-stash/.test(hooks + manifest)) return undefined;
  const configured =
    /"lint-staged"\s*:\s*\{|:\s*"[^"]*\blint-staged\b/.test(manifest) ||
    LINT_STAGED_CONFIGS.some((file) => view.kind(file));
  return configured || hooks.includes('lint-staged') ? 'lint-staged' : undefined;
}

/** The same, by what the hook that is installed now would start. */
export function installedStashingHook(view: RepoView, installedHook: string): string | undefined {
  const husky = /husky|\/h"/.test(installedHook) ? (view.read('.husky/pre-commit') ?? '') : '';
  const hooks = `${installedHook}\n${husky}`.replace(/^\s*#.*/gm, '');
  if (/hook-impl|\b(?:pre-commit|prek) run\b/.test(hooks)) return 'pre-commit';
  if (hooks.includes('lefthook')) return 'lefthook';
  const scripts: Record<string, unknown> = { ...findPackages(view).enclosing('')?.json.scripts };
  const called = Object.entries(scripts).filter(([name]) =>
    new RegExp(`\\b(?:run|pnpm|yarn|bun) ${RegExp.escape(name)}(?!\\S)`).test(hooks),
  );
  const commands = [hooks, ...called.map(([, script]) => script)].join('\n');
  return /lint-staged(?![^\n]*--no-stash)/.test(commands) ? 'lint-staged' : undefined;
}
