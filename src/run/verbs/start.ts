import { ToolError } from '../../base/errors.ts';
import { hasErrors } from '../../base/finding.ts';
import { fold } from '../../base/paths.ts';
import { type Manifest, planName } from '../../formats/manifest.ts';
import { buildPlan } from '../../plan/build.ts';
import { definitionNames } from '../../plan/definition-names.ts';
import { dispatcherBriefOf, type FrozenManifest } from '../../plan/frozen.ts';
import type { Plan } from '../../plan/plan.ts';
import { companyIn } from '../../plan/thaw.ts';
import { withPrefixedIds } from '../../plan/together.ts';
import { RUN_DIR, requireCheckout, statOf } from '../../repo/checkout.ts';
import { currentBranch, requireRecentGit } from '../../repo/git.ts';
import { withLock } from '../../repo/lock.ts';
import type { Repo } from '../../repo/repo.ts';
import { lint } from '../../rules/lint.ts';
import type { LintResult } from '../../rules/settings.ts';
import {
  earlierVersion,
  freeNumber,
  frozenWith,
  openNewRun,
  replacePlans,
  type StartOptions,
  stillInRun,
} from '../admit.ts';
import { advance, followedBy } from '../advance.ts';
import { type Outcome, type RunResult, resultOf, silent } from '../outcomes/result.ts';
import { atWork, memberNamed, type Run } from '../state/run.ts';
import { RunStore } from '../state/store.ts';

type Admission = LintResult & { outcomes: Outcome[]; ok: boolean };

function describeAdmitted(
  { manifest, agents, order }: Plan,
  run: Run,
): Omit<Extract<Outcome, { kind: 'started' }>, 'kind'> {
  const frozen = earlierVersion(run.plan, manifest) as FrozenManifest;
  return {
    plan: frozen.name,
    agents: agents.length,
    waves: order.waves.length,
    briefs: `${run.dir}/briefs`,
    dispatcherBrief: dispatcherBriefOf(frozen),
  };
}

/** A plan's manifest with ids that no other plan of the run has; or else the ids that its author has to change. */
function withFreeIds(run: Run, manifest: Manifest, earlier: FrozenManifest | undefined): Manifest | string[] {
  const known = stillInRun(run.plan, [...run.agents, ...run.retired]);
  const taken = new Set(known.flatMap(({ plan, id, name }) => (plan === earlier?.name ? [] : [fold(id), name])));
  const inUse = ({ agents }: Manifest): string[] =>
    [...definitionNames(agents.map(({ id }) => id.value))].flatMap(([id, name]) =>
      taken.has(fold(id)) || taken.has(name) ? id : [],
    );
  // Another tool numbers the tasks of every plan alike.
  const [prefix, clashing] = [`${earlier?.number ?? freeNumber(run.plan)}-`, inUse(manifest)];
  const needsPrefix = (id: string): boolean => clashing.includes(id) || known.some((agent) => agent.id === prefix + id);
  const apart = manifest.traits.ourKeys ? manifest : withPrefixedIds(manifest, prefix, needsPrefix);
  return inUse(apart).length ? inUse(apart) : apart;
}

/** Takes a plan that is sound by itself into an open run, unless it collides with what is there. */
async function takeIn(
  run: Run,
  alone: Plan,
  linted: LintResult,
  repo: Repo,
  options: StartOptions,
): Promise<Admission> {
  const { root, manifests, branch } = run.plan;
  const [name, earlier] = [planName(alone.manifest), earlierVersion(run.plan, alone.manifest)];
  const beside = manifests.flatMap((one) => (one === earlier ? [] : one.name));
  const refuse = (found: LintResult, outcome: Outcome): Admission => ({ ...found, ok: false, outcomes: [outcome] });
  if (repo.root !== root)
    throw new ToolError(`a run is open in another checkout of this clone. Start this plan there, in ${root}.`);
  if (!earlier && alone.agents.some(({ isolation }) => isolation === 'worktree') && currentBranch(root) !== branch)
    return refuse(linted, { kind: 'other-branch', plan: name, branch });
  const manifest = withFreeIds(run, alone.manifest, earlier);
  if (Array.isArray(manifest)) return refuse(linted, { kind: 'id-in-use', plan: name, agents: manifest });

  // A plan cannot switch off the rules that protect the others.
  const plan = await buildPlan(
    manifest,
    repo,
    beside.length ? run.plan.config : alone.config,
    companyIn(run, repo, earlier?.name),
  );
  const together = lint(plan, repo);
  if (hasErrors(together.findings)) return refuse(together, { kind: 'plan-collides', plan: name, beside });

  const after = run.store.withPlan(await frozenWith(run.plan, plan, options));
  const started = stillInRun(run.plan, [...run.agents, ...run.retired]).filter(
    ({ turn }) => turn.began || turn.worktree,
  );
  const moved = started.find(({ id, isolation }) => (plan.byId.get(id)?.isolation ?? isolation) !== isolation);
  if (moved) return refuse(together, { kind: 'isolation-changed', agent: moved.id });
  replacePlans(run, after, plan, repo);
  const admitted = describeAdmitted(plan, after);
  const agents = atWork(run).flatMap(({ id, turn }) => (turn.seen && !memberNamed(after, id) ? id : []));
  const outcome: Outcome = earlier ? { kind: 'replanned', ...admitted } : { kind: 'plan-joined', ...admitted, beside };
  return { ...together, ok: true, outcomes: agents.length ? [outcome, { kind: 'retired', agents }] : [outcome] };
}

/** Opens a run of a plan that has no errors. An open run takes the plan in: as an edit of one that it has, or beside them. */
export async function startRun(plan: Plan, repo: Repo, options: StartOptions = {}): Promise<RunResult & LintResult> {
  const dir = `${requireCheckout(repo.root).commonDir}/${RUN_DIR}`;
  const linted = lint(plan, repo);
  if (hasErrors(linted.findings))
    return { ...linted, ...resultOf(false, [{ kind: 'plan-has-errors', runOpen: !!statOf(dir) }]) };

  requireRecentGit();
  const store = new RunStore(dir);
  const opened = !statOf(dir) && (await openNewRun(plan, repo, dir, options));
  const { ok, outcomes, ...found }: Admission = opened
    ? { ...linted, ok: true, outcomes: [{ kind: 'started', ...describeAdmitted(plan, store.load()) }] }
    : await withLock(store.load().dir, 'turns', () => takeIn(store.load(), plan, linted, repo, options));
  if (!ok) return { ...found, ...resultOf(false, outcomes) };
  const advanced = await advance(store, options.progress ?? silent, true);
  return { ...found, ...followedBy(resultOf(!advanced.failed.size, outcomes), advanced) };
}
