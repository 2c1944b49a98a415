import { unique } from '../core/collections.ts';
import { statOf } from '../repo/checkout.ts';
import { changedBetween, git, isAncestor, readBlobs, records, sharedConfig } from '../repo/git.ts';
import { openRepo } from '../repo/git-repo.ts';
import type { Repo } from '../repo/repo.ts';
import { observeTree } from '../state/observe.ts';
import type { Member, Run } from '../state/run.ts';
import { contentAt } from '../state/snapshots.ts';
import type { Handover } from '../state/turns.ts';
import { droppedFiles, tipOf } from '../worktrees/branches.ts';
import { holdingsOf } from '../worktrees/unsaved.ts';
import { grepBack } from './grep-back.ts';
import { type History, sharedTreeHistories } from './history.ts';

/** An agent's branch, read against its base. */
export interface Branch {
  agent: Member;
  changes: History[];
  merged: boolean;
  /** Files whose changes it handed in, and that are no longer on the branch. */
  dropped: string[];
}

/** All that the audit's checks go by. They do no I/O of their own. */
export interface Evidence {
  run: Run;
  /** The main checkout. */
  repo: Repo;
  /** Every file that changed there, merged work included. */
  histories: History[];
  branches: Branch[];
  sweeps: { agent: Member; results: Handover['grepBack'] }[];
  gitConfig: string[];
}

async function readBranch(run: Run, agent: Member): Promise<Branch[]> {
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
  const uncommitted = new Set(statOf(`${dir}/.git`) ? (await holdingsOf(dir, tree.preparedAt ?? 0)).uncommitted : []);
  const paths = unique([...changedBetween(root, tree.start, tip).filter((path) => own.has(path)), ...uncommitted]);
  const [before, after] = [readBlobs(root, tree.start, paths), readBlobs(root, tip, paths)];
  const changes = paths.map((path, n) => {
    const now = uncommitted.has(path) ? contentAt(`${dir}/${path}`) : (after[n] ?? null);
    return { path, states: [{ content: () => before[n] ?? null }, { by: agent.id, content: () => now }] };
  });
  return [{ agent, changes, merged, dropped: droppedFiles(run, agent) }];
}

export async function gatherEvidence(run: Run): Promise<Evidence> {
  const opening = openRepo(run.plan.root);
  const histories = sharedTreeHistories(run, observeTree(run));
  const repo = await opening;
  const branches: Branch[] = [];
  for (const agent of [...run.agents, ...run.retired]) branches.push(...(await readBranch(run, agent)));
  // A sweep merges cleanly with a branch that brings the old text back, so merged ones are checked where they landed.
  const sweeps = run.agents
    .filter(({ sweeps: own, turn }) => own.length && turn.state === 'done')
    .map((agent) => {
      const apart = branches.some((branch) => branch.agent === agent && !branch.merged);
      return { agent, results: apart ? (agent.turn.handover?.grepBack ?? []) : grepBack(agent, repo) };
    });
  return { run, repo, histories, branches, sweeps, gitConfig: sharedConfig(run.plan.root) };
}
