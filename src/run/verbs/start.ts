import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, ToolError } from '../../base/errors.ts';
import { hasErrors } from '../../base/finding.ts';
import { dirOf } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';
import { count } from '../../base/words.ts';
import type { BriefTarget } from '../../briefs/setting.ts';
import { beginLog, createLedger, keep } from '../../ledger/create.ts';
import { enter } from '../../ledger/entries.ts';
import { takeOrigin } from '../../ledger/origin.ts';
import type { Footing, FrozenPlan } from '../../plan/frozen.ts';
import { filesOf, type Plan } from '../../plan/plan.ts';
import { requireCheckout, statOf } from '../../repo/checkout.ts';
import { withLock } from '../../repo/lock.ts';
import { identify, isAlive } from '../../repo/processes.ts';
import type { Repo } from '../../repo/repo.ts';
import type { Progress } from '../../repo/run-command.ts';
import { PRIVATE_DIR, PRIVATE_FILE, writeAtomically } from '../../repo/write.ts';
import { type LintResult, lint } from '../../rules/lint.ts';
import { advance, describeAdvance } from '../advance.ts';
import { allot } from '../allot.ts';
import { definitionFiles, writeRunBriefs } from '../briefs.ts';
import { footingOf, freeze } from '../freeze.ts';
import { type RunResult, silent } from '../result.ts';
import { pruneEnded } from '../state/archive.ts';
import { waitsIn } from '../state/order.ts';
import { observeTree } from '../state/recording.ts';
import { atWork, loadRun, RUN_DIR, type Run, record, wayOut, withPlan } from '../state/run.ts';
import { worktreeIsGone } from '../worktrees/branches.ts';
import { collision, newTo } from './grant.ts';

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

async function frozenFrom(
  plan: Plan,
  repo: Repo,
  { target, command = 'lint-briefs' }: StartOptions,
  footing: Footing,
  earlier?: FrozenPlan,
): Promise<FrozenPlan> {
  const known = earlier ? [...earlier.agents, ...earlier.retired] : [];
  const chosen = target ?? earlier?.target ?? 'markdown';
  const definitions = [
    ...definitionFiles(
      plan.agents.map(({ id }) => id),
      chosen,
    ),
    ...(earlier?.paperwork ?? []),
  ];
  return freeze(plan, repo, {
    footing,
    command,
    target: chosen,
    allotted: await allot(plan, footing, known),
    definitions,
    earlier: known,
  });
}

/** Builds the run beside its place and renames it there, so that a kill leaves a whole run or none. */
async function open(plan: Plan, repo: Repo, dir: string, options: StartOptions): Promise<void> {
  const home = dirname(dir);
  for (const name of statOf(home) ? readdirSync(home) : []) {
    const pid = Number(/^draft-(\d+)$/.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isAlive({ ...identify(process.pid), pid, started: undefined })))
      rmSync(`${home}/${name}`, { recursive: true, force: true });
  }
  const draft = `${home}/draft-${process.pid}`;
  try {
    const origin = takeOrigin(repo.root, repo.submodules);
    const frozen = await frozenFrom(plan, repo, options, footingOf(plan, repo.root, origin.heads['']));
    mkdirSync(home, { recursive: true });
    pruneEnded(dirname(home));
    mkdirSync(draft, { mode: PRIVATE_DIR });
    for (const log of ['turns', 'locks']) beginLog(`${draft}/${log}.log`);
    const paths = claimedFiles(plan);
    if (paths.length > MANY_FILES) options.progress?.(`Recording ${count(paths.length, 'file')}`);
    createLedger({ dir: draft, root: repo.root }, origin, paths, repo.files);
    writeFileSync(`${draft}/plan.json`, JSON.stringify(frozen), { mode: PRIVATE_FILE });
    writeRunBriefs(plan, repo, frozen, draft);
    renameSync(draft, dir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw errorCode(error) === 'ENOTEMPTY'
      ? new ToolError('another run has just been started in this repository.')
      : error;
  }
}

/** Why an edited plan cannot take the place of the one that is running, if it cannot. */
function misfit(before: Run, after: Run): string | undefined {
  const was = new Map([...before.agents, ...before.retired].map((agent) => [agent.id, agent]));
  const moved = after.agents.find(
    ({ id, isolation, turn }) => (turn.began || turn.worktree) && was.get(id)?.isolation !== isolation,
  );
  if (moved) return `${code(moved.id)} has started, so its isolation cannot change. Give the new work another id.`;
  const clashes = after.agents
    .filter(({ turn }) => turn.state !== 'done')
    .flatMap((agent) => {
      const why = agent.turn.grants.length ? collision(after, agent, agent.turn.grants) : undefined;
      return why ? `${code(agent.id)} was granted more, and now ${why}` : [];
    });
  return clashes[0];
}

async function takeIn(plan: Plan, repo: Repo, dir: string, options: StartOptions): Promise<void> {
  const before = loadRun(dir);
  const { manifest, root } = before.plan;
  const { file } = plan.manifest.at.source;
  const same = file === manifest || (plan.manifest.sources.length > 1 && dirOf(file) === dirOf(manifest));
  if (!same || repo.root !== root)
    throw new ToolError(`a run of ${root}/${manifest} is open in this clone. ${wayOut(dir)}`);
  const frozen = await frozenFrom(plan, repo, options, before.plan, before.plan);
  const after = withPlan(dir, frozen);
  const problem = misfit(before, after);
  if (problem) throw new ToolError(`the run goes on with the plan that it had: ${problem}`);

  observeTree(before);
  keep(before.ledger, claimedFiles(plan));
  writeRunBriefs(plan, repo, frozen, dir);
  const writesOf = new Map(frozen.agents.map(({ id, writes }) => [id, writes]));
  enter(
    before.ledger,
    atWork(before).map((agent) => ({
      type: 'turn',
      agent: agent.id,
      gained: newTo(agent, writesOf.get(agent.id) ?? []),
    })),
  );
  // A failed setup or a deleted worktree is tried again, and an agent that has been given a new predecessor waits for it.
  const [waited, waits] = [waitsIn(before), waitsIn(after)];
  const earlierWaits = new Map(before.agents.map((agent) => [agent.id, waited(agent).length]));
  const sentBack = after.agents.filter(
    (agent) =>
      agent.turn.why ||
      (agent.turn.state === 'ready' &&
        (worktreeIsGone(agent) || waits(agent).length > (earlierWaits.get(agent.id) ?? 0))),
  );
  record(after, ...sentBack.map(({ id }) => ({ type: 'waiting' as const, agent: id })));
  writeAtomically(`${dir}/plan.json`, JSON.stringify(frozen));
}

/** Opens a run of a plan that has no errors. With one open already, it takes the plan in and keeps the state. */
export async function startRun(plan: Plan, repo: Repo, options: StartOptions = {}): Promise<RunResult & LintResult> {
  const linted = lint(plan, repo);
  if (hasErrors(linted.findings)) return { ...linted, ok: false, lines: [] };
  const dir = `${requireCheckout(repo.root).commonDir}/${RUN_DIR}`;
  const again = !!statOf(dir);
  if (again) await withLock(dir, 'turns', () => takeIn(plan, repo, dir, options));
  else await open(plan, repo, dir, options);

  const advanced = await advance(dir, options.progress ?? silent, true);
  const lines = [
    `${again ? 'Took the edited plan into the run' : 'Started a run'}: ${count(plan.agents.length, 'agent')} in ${count(plan.order.waves.length, 'wave')}. The briefs are in ${dir}/briefs; read dispatcher.md first.`,
    ...describeAdvance(advanced),
  ];
  return { ...linted, ok: !advanced.failed.length, lines };
}
