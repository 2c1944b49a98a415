import { CONFIG_FILES, type Config, DEFAULT_CONFIG } from './base/config.ts';
import { ToolError } from './base/errors.ts';
import { readConfig } from './base/read-config.ts';
import { createSource } from './base/source.ts';
import type { Manifest } from './formats/manifest.ts';
import { EVERY_RULE } from './generated/rules.ts';
import { buildPlan } from './plan/build.ts';
import type { Plan } from './plan/plan.ts';
import type { Repo, RepoView } from './repo/repo.ts';
import { lint } from './rules/lint.ts';
import type { LintResult } from './rules/settings.ts';

export interface CheckResult extends LintResult {
  plan: Plan;
}

/** The repository's config file, or the defaults if it has none. */
export async function loadConfig(repo: RepoView): Promise<Config> {
  const file = CONFIG_FILES.find((name) => repo.kind(name));
  if (!file) return DEFAULT_CONFIG;
  const text = repo.read(file);
  if (text === undefined) throw new ToolError(`${file} cannot be read.`);
  return readConfig(
    createSource(file, text),
    EVERY_RULE.map(({ id }) => id),
  );
}

/** Who writes what, beside whom. With `parallel`, a sequential plan gets the waves that it could safely run in. */
export async function planOf(manifest: Manifest, repo: Repo, config: Config, parallel = false): Promise<Plan> {
  const build = parallel ? (await import('./plan/parallel.ts')).buildParallelPlan : buildPlan;
  return build(manifest, repo, config);
}

/** The main job: from a manifest to its plan and findings. */
export async function check(manifest: Manifest, repo: Repo, config?: Config): Promise<CheckResult> {
  const plan = await planOf(manifest, repo, config ?? (await loadConfig(repo)));
  return { plan, ...lint(plan, repo) };
}
