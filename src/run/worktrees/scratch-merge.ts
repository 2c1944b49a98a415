import { unique } from '../../base/collections.ts';
import { anyReaches } from '../../base/globs/glob.ts';
import { clip } from '../../base/words.ts';
import { type Member, manifestOf, workplacesOf } from '../../plan/frozen.ts';
import { requireCheckout, statOf } from '../../repo/checkout.ts';
import { changedFiles, commitOf, git, records, tryGit } from '../../repo/git.ts';
import { worktreeIncludes } from '../../repo/history.ts';
import { liveView } from '../../repo/live-view.ts';
import { type Progress, runShell } from '../../repo/run-command.ts';
import type { MergeTrouble } from '../outcomes/worktrees.ts';
import { type Run, record } from '../state/run.ts';
import { addWorktree, copyFiles, discardWorktree } from './create.ts';
import { placeFinder } from './names.ts';
import { LOCK_REASON, setUp } from './prepare.ts';
import { uncommittedIn } from './unsaved.ts';

const conflictsIn = (dir: string): string[] => [
  ...new Set(records(git(dir, ['ls-files', '-z', '--unmerged'])).map((entry) => entry.slice(entry.indexOf('\t') + 1))),
];

function freshScratch(run: Run, agent: Member, from: string, dir: string): void {
  const { root } = run.plan;
  record(run, { type: 'merging', agent: agent.id, merge: { dir, from } });
  addWorktree(root, { dir, commit: from, lock: `${LOCK_REASON}: integration` });
  copyFiles(root, dir, worktreeIncludes(root));
}

/** Takes up a merge that was left to a person. Returns what they still have to do, if anything. */
function resume(run: Run, agent: Member, dir: string, stoppedAt: number): MergeTrouble | undefined {
  const touched = uncommittedIn(dir);
  const merging = statOf(`${requireCheckout(dir).gitDir}/MERGE_HEAD`);
  const conflicts = merging ? conflictsIn(dir) : [];
  if (conflicts.length) return touched.length ? { kind: 'conflict', dir, paths: conflicts, still: true } : undefined;
  if (merging) git(dir, ['commit', '--quiet', '--no-edit', '--no-verify', '--cleanup=strip']);
  const left = merging ? uncommittedIn(dir) : touched;
  if (left.length) return { kind: 'uncommitted-resolution', dir, paths: left };
  record(run, { type: 'merging', agent: agent.id, merge: { dir, from: commitOf(dir, 'HEAD') as string, stoppedAt } });
  return undefined;
}

/**
 * Gets the scratch worktree ready for an agent's branch: the one that an earlier attempt left, the one that the last
 * branch used, or a new one. Returns its directory, or what a person has to do first.
 */
export function enterScratch(
  run: Run,
  agent: Member,
  head: string,
  spare?: string,
): { dir: string } | { stopped: MergeTrouble } {
  const { root } = run.plan;
  const earlier = agent.turn.merge;
  if (earlier?.stoppedAt && statOf(`${earlier.dir}/.git`)) {
    const stopped = resume(run, agent, earlier.dir, earlier.stoppedAt);
    if (stopped) return { stopped };
    // What is left uncommitted now came from git or from the gates.
    git(earlier.dir, ['reset', '--quiet', '--hard']);
    return { dir: earlier.dir };
  }
  if (earlier) discardWorktree(root, earlier.dir);
  if (earlier || !spare) {
    const dir =
      earlier?.dir ??
      placeFinder(
        root,
        run.agents.flatMap(({ worktree }) => worktree ?? []),
      )('integration').dir;
    freshScratch(run, agent, earlier?.from ?? head, dir);
    return { dir };
  }
  record(run, { type: 'merging', agent: agent.id, merge: { dir: spare, from: head } });
  git(spare, ['reset', '--quiet', '--hard', head]);
  // A file that the last gates left could make these pass for the wrong reason.
  git(spare, ['clean', '--quiet', '-fd']);
  return { dir: spare };
}

/** The files with conflict markers that neither side of a merge had. */
function markersLeft(dir: string, sides: string[]): string[] {
  const [first = [], ...others] = sides.map(
    (side): string[] =>
      tryGit(dir, ['diff-tree', '-r', '--check', side, 'HEAD']).stdout.match(
        /^[^+].*:\d+(?=: leftover conflict marker$)/gm,
      ) ?? [],
  );
  const added = first.filter((place) => others.every((places) => places.includes(place)));
  // To git, the underline of a seven-letter heading is a marker too.
  return unique(added.map((place) => place.replace(/:\d+$/, ''))).filter((path) =>
    /^(?:<{7}|>{7}) /m.test(liveView(dir).read(path) ?? ''),
  );
}

/** The gates see commits only, so they may be red for want of what the shared tree's agents have not committed. */
function unseenWork({ plan, agents }: Run): string[] {
  const claims = agents.filter(({ worktree }) => !worktree).flatMap(workplacesOf);
  return changedFiles(plan.root).filter((path) => anyReaches(claims, path));
}

/** Merges commits in the scratch worktree and runs the gates there. Returns what went wrong, if anything. */
export function mergeAndGate(
  run: Run,
  agent: Member,
  dir: string,
  commits: string[],
  progress: Progress,
): MergeTrouble | undefined {
  for (const commit of commits) {
    const message =
      commit === commits.at(-1)
        ? `Merge branch '${agent.worktree?.branch}'`
        : `Merge branch '${run.plan.branch ?? 'HEAD'}'`;
    const { status, stdout, stderr } = tryGit(dir, [
      'merge',
      '--quiet',
      '--ff',
      '--no-edit',
      '--no-autostash',
      '--no-verify',
      '-m',
      message,
      commit,
    ]);
    const conflicts = status ? conflictsIn(dir) : [];
    if (status)
      return conflicts.length
        ? { kind: 'conflict', dir, paths: conflicts }
        : { kind: 'merge-failed', output: (stderr || stdout).trim() };
  }
  const marked = markersLeft(dir, [commits[0] as string, agent.turn.handover?.commit ?? (commits[1] as string)]);
  if (marked.length) return { kind: 'conflict-markers', dir, paths: marked };
  const { gates } = manifestOf(run.plan, agent);
  const log = `${run.dir}/output/integrate-${agent.id}.log`;
  const env = { COMPOSE_PROJECT_NAME: `lint-briefs-${run.plan.id}`, ...agent.env };
  // The branch may have changed the dependencies, so setup runs again each time.
  let failure = gates.length ? setUp(run, agent, dir, env, progress) : undefined;
  for (const [n, gate] of gates.entries()) {
    if (failure) break;
    progress(`${agent.id}: gate ${n + 1}/${gates.length}: ${clip(gate.command)}`);
    failure = runShell(gate.command, dir, log, env);
  }
  return failure && { kind: 'command-failed', ...failure, dir, unseen: unseenWork(run) };
}

/** From here on the scratch worktree may hold a person's work. */
export function leaveToPerson(run: Run, agent: Member, dir: string): void {
  record(run, {
    type: 'merging',
    agent: agent.id,
    merge: { dir, from: commitOf(dir, 'HEAD') as string, stoppedAt: Date.now() },
  });
}
