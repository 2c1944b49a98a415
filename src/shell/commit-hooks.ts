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

/** The tool, if any, that would hide or reset uncommitted work while a commit's hooks run. */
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
