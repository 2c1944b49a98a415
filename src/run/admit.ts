// How a plan gets into a run: as its first, in place of its earlier version, or beside others.

import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { unique } from '../base/collections.ts';
import { errorCode, ToolError } from '../base/errors.ts';
import { dirOf } from '../base/paths.ts';
import { count } from '../base/words.ts';
import { type BriefTarget, PLAIN_TARGET } from '../briefs/definitions.ts';
import { type Manifest, planName } from '../formats/manifest.ts';
import { beginLog, createLedger, keep } from '../ledger/create.ts';
import { enter, ledgerAt } from '../ledger/entries.ts';
import { takeOrigin } from '../ledger/origin.ts';
import { filesOf } from '../ownership/owner.ts';
import { freezeAgents, freezeManifest } from '../plan/freeze.ts';
import { type FrozenAgent, type FrozenManifest, type FrozenPlan, newTo } from '../plan/frozen.ts';
import type { Plan } from '../plan/plan.ts';
import { requireCheckout, statOf } from '../repo/checkout.ts';
import { commitOf } from '../repo/git.ts';
import { identify, isAlive } from '../repo/processes.ts';
import type { Repo } from '../repo/repo.ts';
import type { Progress } from '../repo/run-command.ts';
import { PRIVATE_DIR, PRIVATE_FILE } from '../repo/write.ts';
import { authorsBeforeRun } from './agents/record.ts';
import { allot } from './allot.ts';
import { definitionFiles, writeRunBriefs } from './briefs.ts';
import { rewriteBriefs } from './current-briefs.ts';
import { pruneEnded } from './state/archive.ts';
import { waitsIn } from './state/order.ts';
import { observeTree } from './state/recording.ts';
import { atWork, dismiss, type Run, record } from './state/run.ts';
import { emptyRun } from './state/store.ts';
import { worktreeIsGone } from './worktrees/branches.ts';

export interface StartOptions {
  target?: BriefTarget;
  /** The command by which agents start lint-briefs. */
  command?: string;
  progress?: Progress;
}

const MANY_FILES = 5000;

/** The files of the shared tree that someone may write. */
const claimedFiles = ({ agents, dispatcher, afterwards }: Plan): string[] =>
  [
    ...[...agents, dispatcher].flatMap(({ isolation, writes }) => (isolation === 'shared' ? writes : [])),
    ...afterwards,
  ].flatMap(filesOf);

/** The manifest of a run that a plan is a new version of. A folder's plan may have gone by its first file. */
export function earlierVersion({ manifests }: FrozenPlan, manifest: Manifest): FrozenManifest | undefined {
  const wanted = planName(manifest);
  return manifests.find(({ name }) => name === wanted || (manifest.sources.length > 1 && dirOf(name) === wanted));
}

/** The lowest number that none of a run's plans has. */
export function freeNumber({ manifests }: FrozenPlan): number {
  let n = 1;
  while (manifests.some(({ number }) => number === n)) n += 1;
  return n;
}

/** The agents of a run, less those of plans that have ended. */
export const stillInRun = <Agent extends FrozenAgent>({ manifests }: FrozenPlan, agents: Agent[]): Agent[] =>
  agents.filter(({ plan }) => manifests.some(({ name }) => name === plan));

/** A run's plans with one more, or with a new version of one. */
export async function frozenWith(run: FrozenPlan, plan: Plan, options: StartOptions): Promise<FrozenPlan> {
  const earlier = earlierVersion(run, plan.manifest);
  const base = earlier ? earlier.base : (commitOf(run.root, plan.manifest.base?.value ?? 'HEAD') ?? null);
  if (!base && plan.agents.some(({ isolation }) => isolation === 'worktree')) {
    throw new ToolError(
      'worktrees need a commit to start from, and the repository had none when the run started. Commit once, or use `isolation: shared`.',
    );
  }
  const target = options.target ?? earlier?.target ?? PLAIN_TARGET;
  const planFiles = unique([
    ...run.planFiles,
    ...plan.planFiles,
    ...definitionFiles(
      plan.agents.map(({ id }) => id),
      target,
    ),
  ]);
  const manifest = freezeManifest(plan, { target, base, number: earlier?.number ?? freeNumber(run) }, planFiles);
  const known = [...run.agents, ...run.retired];
  const own = freezeAgents(plan, await allot(plan, run, stillInRun(run, known)), planFiles);
  const manifests = earlier
    ? run.manifests.map((one) => (one === earlier ? manifest : one))
    : [...run.manifests, manifest];
  const agents = manifests.flatMap((one) =>
    one === manifest ? own : run.agents.filter((agent) => agent.plan === one.name),
  );
  const ids = new Set(agents.map(({ id }) => id));
  return {
    ...run,
    // Other plans go on with the command and the config that they had.
    command: manifests.length > 1 ? run.command : (options.command ?? 'lint-briefs'),
    manifests,
    agents,
    retired: known.filter(({ id }) => !ids.has(id)),
    planFiles,

    config: manifests.length > 1 ? run.config : plan.config,
  };
}

function removeDeadDrafts(home: string): void {
  for (const name of statOf(home) ? readdirSync(home) : []) {
    const pid = Number(/^draft-(\d+)$/.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isAlive({ ...identify(process.pid), pid, started: undefined })))
      rmSync(`${home}/${name}`, { recursive: true, force: true });
  }
}

/** Builds a run beside its place and renames it there, so that a kill leaves a whole run or none. False if another was faster. */
export async function openNewRun(plan: Plan, repo: Repo, dir: string, options: StartOptions): Promise<boolean> {
  const home = dirname(dir);
  removeDeadDrafts(home);
  const draft = `${home}/draft-${process.pid}`;
  try {
    const origin = takeOrigin(repo.root, repo.submodules);
    origin.authors = authorsBeforeRun(requireCheckout(repo.root), origin.uncommitted);
    const frozen = await frozenWith(emptyRun(repo.root), plan, options);
    mkdirSync(home, { recursive: true });
    pruneEnded(dirname(home));
    mkdirSync(draft, { mode: PRIVATE_DIR });
    for (const log of ['turns', 'locks']) beginLog(`${draft}/${log}.log`);
    const paths = claimedFiles(plan);
    if (paths.length > MANY_FILES) options.progress?.(`Recording ${count(paths.length, 'file')}`);
    createLedger(ledgerAt(draft, repo.root), origin, paths, repo.files);
    writeFileSync(`${draft}/plan.json`, JSON.stringify(frozen), { mode: PRIVATE_FILE });
    writeRunBriefs(plan, repo, frozen, draft);
    renameSync(draft, dir);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (errorCode(error) === 'ENOTEMPTY') return false;
    throw error;
  }
}

/** Puts a run's new plans in the place of its old ones, and keeps the state. */
export function replacePlans(before: Run, after: Run, plan: Plan, repo: Repo): void {
  const current = new Set(stillInRun(before.plan, [...before.agents, ...before.retired]).map(({ id }) => id));
  const reused = before.retired.filter(({ id }) => plan.byId.has(id) && !current.has(id));
  record(after, ...reused.map(({ id }) => ({ type: 'renewed' as const, agent: id })));
  observeTree(before);
  keep(before.ledger, claimedFiles(plan));
  writeRunBriefs(plan, repo, after.plan, before.dir);
  const changed = after.agents.filter(({ id }) => plan.byId.has(id));
  const writesOf = new Map(changed.map(({ id, writes }) => [id, writes]));
  enter(
    before.ledger,
    atWork(before)
      .filter(({ id }) => writesOf.has(id))
      .map((agent) => ({ type: 'turn', agent: agent.id, gained: newTo(agent, writesOf.get(agent.id) ?? []) })),
  );
  // A failed setup or a deleted worktree is tried again, and an agent that has been given a new predecessor waits for it.
  const [waited, waits] = [waitsIn(before), waitsIn(after)];
  const earlierWaits = new Map(before.agents.map((agent) => [agent.id, waited(agent).length]));
  const sentBack = changed.filter(
    (agent) =>
      agent.turn.why ||
      (agent.turn.state === 'ready' &&
        (worktreeIsGone(agent) || waits(agent).length > (earlierWaits.get(agent.id) ?? 0))),
  );
  record(after, ...sentBack.map(({ id }) => ({ type: 'waiting' as const, agent: id })));
  dismiss(
    before,
    atWork(before).filter(({ id }) => !after.agents.some((agent) => agent.id === id)),
  );
  before.store.save(after.plan);
  rewriteBriefs(after);
}
