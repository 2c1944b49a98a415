import type { RepoView } from '../repo/repo.ts';

const LINT_STAGED_CONFIGS = [
  '.lintstagedrc',
  ...['json', 'yaml', 'yml', 'js', 'mjs', 'cjs'].map((end) => `.lintstagedrc.${end}`),
  ...['js', 'mjs', 'cjs', 'ts'].map((end) => `lint-staged.config.${end}`),
];
const LEFTHOOK_CONFIGS = [
  'lefthook.yml',
  'lefthook.yaml',
  '.lefthook.yml',
  '.lefthook.yaml',
  'lefthook.toml',
  'lefthook.json',
];

/** The tool, if any, that would hide or reset uncommitted work while a commit's hooks run. */
export function stashingHook(view: RepoView, installedHook: string): string | undefined {
  if (view.kind('.pre-commit-config.yaml') || view.kind('.pre-commit-config.yml')) return 'pre-commit';
  if (LEFTHOOK_CONFIGS.some((file) => view.read(file)?.includes('pre-commit'))) return 'lefthook';
  const hooks = `${installedHook}\n${view.read('.husky/pre-commit') ?? ''}`.replace(/^\s*#.*/gm, '');
  const manifest = view.read('package.json') ?? '';
  if (/lint-staged[^\n"]*--no-stash/.test(hooks + manifest)) return undefined;
  const configured =
    /"lint-staged"\s*:\s*\{|:\s*"[^"]*\blint-staged\b/.test(manifest) ||
    LINT_STAGED_CONFIGS.some((file) => view.kind(file));
  return configured || hooks.includes('lint-staged') ? 'lint-staged' : undefined;
}
