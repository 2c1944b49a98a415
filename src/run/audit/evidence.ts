import { once, unique, uniqueBy } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';
import { readCommits } from '../../ledger/commits.ts';
import { readDiskFile, TOO_LARGE } from '../../ledger/disk.ts';
import { isVersion } from '../../ledger/entries.ts';
import { readChronicle } from '../../ledger/history.ts';
import { ignoredFiles } from '../../ledger/origin.ts';
import { stateOf } from '../../ledger/states.ts';
import { tracesIn } from '../../ledger/traces.ts';
import { OUTSIDE } from '../../ledger/writers.ts';
import { type Member, ownershipOf } from '../../plan/frozen.ts';
import { statOf } from '../../repo/checkout.ts';
import { changedBetween, git, isAncestor, readBlobs, records, sharedSettings } from '../../repo/git.ts';
import { openRepo } from '../../repo/git-repo.ts';
import type { Branch, Evidence } from '../../rules/audit/evidence.ts';
import { observeTree, rolesIn } from '../state/recording.ts';
import type { Recorded } from '../state/run.ts';
import { abandonedCommit, droppedFiles, stashesOn, tipOf } from '../worktrees/branches.ts';
import { uncommittedIn } from '../worktrees/unsaved.ts';
import { grepBack } from './grep-back.ts';

const SECRET_NAME =
  /^\.env|^\.(?:npm|yarn|net|pypi)rc|^id_[a-z\d]+$|^\.?(?:credentials|secrets?)\b|\.(?:env|pem|key|tfvars)$/i;

function readBranch(run: Recorded, agent: Member): Branch[] {
  const { root } = run.plan;
  const [tip, tree, dir] = [tipOf(run, agent), agent.turn.worktree, agent.worktree?.dir];
  if (!tip || !tree || !dir) return [];
  const merged = tip === tree.start || isAncestor(root, tip, 'HEAD');
  // What came in through a merge or a rebase is someone else's work.
  const target = agent.turn.landedOn ?? (merged ? tree.start : 'HEAD');
  const ownCommits = [
    'log',
    '--first-parent',
    '--no-merges',
    '--no-renames',
    '--name-only',
    '-z',
    '--format=',
    `${tree.start}..${tip}`,
    `^${target}`,
    '--',
  ];
  const own = new Set(tip === tree.start ? [] : records(git(root, ownCommits)));
  const uncommitted = new Set(statOf(`${dir}/.git`) ? uncommittedIn(dir) : []);
  const paths = unique([...changedBetween(root, tree.start, tip).filter((path) => own.has(path)), ...uncommitted]);
  const [before, after] = [tree.start, tip].map((commit) =>
    readBlobs(
      root,
      paths.map((path) => `${commit}:${path}`),
    ),
  );
  const writer = { ...OUTSIDE, agent: agent.id, candidates: [agent.id], proven: agent.id };
  const changes = paths.map((path, n) => {
    const { content, unkept } = uncommitted.has(path)
      ? readDiskFile(`${dir}/${path}`)
      : { content: after?.[n] ?? null, unkept: undefined };
    return { path, states: [stateOf(before?.[n] ?? null), { ...stateOf(content, writer), unkept }], reads: [] };
  });
  const dropped = droppedFiles(run, agent);
  const reset = !dropped.length && statOf(`${dir}/.git`) ? abandonedCommit(run, agent, dir) : undefined;
  // A stash that was applied and not dropped holds nothing that the branch lacks.
  const stashes = stashesOn(run, agent).filter(
    (stash) => !stash.paths.length || stash.paths.some((path) => !paths.includes(path)),
  );
  const abandoned = agent.turn.state === 'failed' ? [] : [...(reset ? [reset] : []), ...stashes];
  return [{ agent, changes, merged, dropped, abandoned }];
}

/** Everything but the gates, whose own output is nobody's change. */
export async function gatherEvidence(run: Recorded): Promise<Omit<Evidence, 'failedGates'>> {
  const opening = openRepo(run.plan.root);
  observeTree(run);
  const chronicle = readChronicle(run.ledger);
  const { histories, origin, entries } = chronicle;
  const traceOf = tracesIn(chronicle, rolesIn(run));
  // The manifest is edited during a run, and the run writes briefs.
  const losses = histories
    .filter(({ path }) => !run.plan.planFiles.includes(path))
    .flatMap((history) => traceOf(history).losses);
  const changed = new Set(histories.map(({ path }) => path));
  // A large file that has not changed has lost nothing.
  const unkept = entries
    .filter(isVersion)
    .flatMap(({ path, unkept: why }) => (why && (why !== TOO_LARGE || changed.has(path)) ? { path, why } : []));
  const ignored = once(() => ignoredFiles(run.ledger, origin, [...changed]));
  // What a person has kept out of git may be kept out on purpose.
  const untracked = new Set(
    histories.flatMap(({ path, committed }) => (committed && !committed.content() ? path : [])),
  );
  const repo = await opening;
  const branches = [...run.agents, ...run.retired].flatMap((agent) => readBranch(run, agent));
  // A sweep merges cleanly with a branch that brings the old text back, so merged ones are checked where they landed.
  const sweeps = run.agents
    .filter(({ sweeps: own, turn }) => own.length && turn.state === 'done')
    .map((agent) => {
      const apart = branches.some((branch) => branch.agent === agent && !branch.merged);
      return { agent, results: apart ? (agent.turn.handover?.grepBack ?? []) : grepBack(agent, repo) };
    });
  return {
    run,
    ownership: ownershipOf(run, [...run.agents, ...run.retired]),
    repo,
    histories,
    losses,
    ...readCommits(chronicle, traceOf),
    unkept: uniqueBy(unkept, ({ path }) => path),
    isSecret: (path) => ignored().has(path) || untracked.has(path) || SECRET_NAME.test(nameOf(path)),
    branches,
    sweeps,
    isUnplanned: (agent) => !!chronicle.roster.leadOf(agent),
    gitConfig: sharedSettings(run.plan.root),
  };
}
