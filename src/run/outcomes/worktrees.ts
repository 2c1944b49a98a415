import { type KindsOf, wordWith } from '../../base/kinds.ts';
import { code, shellWord } from '../../base/quote.ts';
import { describeOutput, type ShellFailure } from '../../base/shell-failure.ts';
import { clip, codeList, count, list } from '../../base/words.ts';
import type { Of, Verb } from './verb.ts';

/** `dir` is the scratch worktree. */
type InScratch = { dir: string; paths: string[] };

/** Why a branch did not reach the target, as a phrase that follows its agent's id. */
const MERGE_TROUBLES = {
  conflict: (o: InScratch & { still?: boolean }, { verb }: MergeContext) =>
    `${o.still ? 'still ' : ''}conflicts in ${codeList(o.paths, 6)}. Resolve that in ${o.dir}, ${code(`git -C ${shellWord(o.dir)} add`)} the files, and run ${verb('integrate')} again.`,
  'uncommitted-resolution': (o: InScratch) =>
    `has uncommitted changes to ${codeList(o.paths)} in ${o.dir}. Commit or undo them there, and run this again.`,
  'conflict-markers': (o: InScratch) =>
    `still has conflict markers in ${codeList(o.paths, 6)}. Commit a resolution in ${o.dir}, and integrate again.`,
  'merge-failed': (o: { output: string }) => `could not be merged: ${o.output}`,
  // `unseen` are uncommitted changes in the shared tree, for want of which a gate may be red.
  'command-failed'(o: ShellFailure & { dir: string; unseen: string[] }, { verb, agent }: MergeContext) {
    const unseen = o.unseen.length
      ? ` It ran without the uncommitted changes to ${codeList(o.unseen)}; commit those if it needs them.`
      : '';
    return `merges, but then ${code(clip(o.command))} ${o.how}.${unseen} Commit a fix in ${o.dir}, or hand it back with ${verb(`reopen ${agent}`)}; then integrate again. ${describeOutput(o)}`;
  },
  'head-moved': (o: { root: string }) =>
    `passes the gates, but HEAD moved in ${o.root} while they ran. Integrate again.`,
  'files-in-use': (o: { holder: string }) =>
    `passes the gates, but would change files under ${code(o.holder)}. Integrate again when that agent has finished.`,
  'would-overwrite': (o: { root: string; paths: string[] }) =>
    `passes the gates, but would overwrite uncommitted changes to ${codeList(o.paths, 6)} in ${o.root}. Commit or move them, and integrate again.`,
  'fast-forward-failed': (o: { root: string; output: string }) =>
    `passes the gates, but git will not bring it into ${o.root}:\n${o.output.replace(/^/gm, '    ')}`,
};
type MergeContext = { verb: Verb; agent: string };
export type MergeTrouble = KindsOf<typeof MERGE_TROUBLES>;

/** What removing a worktree or a branch would lose. */
const REASONS_TO_KEEP = {
  'not-ours': (_: object) => 'it is not a worktree of this clone',
  'handed-in-commit': (o: Of<{ commit: string }>) =>
    `only its reflog still holds ${o.commit.slice(0, 12)}, which ${code(o.agent)} handed in`,
  'abandoned-commit': (o: { commit: string }) =>
    `only its reflog still holds the changes of the commit ${o.commit.slice(0, 12)}`,
  'uncommitted-changes': (o: { paths: string[] }) => `it has uncommitted changes to ${codeList(o.paths)}`,
  'hidden-files': (o: { paths: string[] }) =>
    `it has ignored or hidden files that \`setup\` did not leave that way: ${codeList(o.paths)}`,
  submodules: (_: object) => 'it has submodules, whose commits would go with it',
  'unfinished-merge': (_: object) => 'a merge or rebase is unfinished in it',
  'detached-commits': (_: object) => 'it has commits that are on no branch',
  'at-work': (o: Of) => `${code(o.agent)} has not finished`,
  'unmerged-commits': (o: { commits: number }) => `it has ${count(o.commits, 'commit')} that no other branch has`,
  'no-records': (_: object) => 'the run’s records cannot say what it holds',
  'removal-failed': (o: { error: string }) => o.error,
};
export type ReasonToKeep = KindsOf<typeof REASONS_TO_KEEP>;

/** Of `integrate`, and of the tidying at `end`. */
export const WORKTREE_OUTCOMES = {
  merged: (o: Of<{ target: string; gated: boolean }>) =>
    `Merged ${code(o.agent)} into ${o.target}${o.gated ? '; the gates pass' : ''}.`,
  'not-merged': (o: Of<{ trouble: MergeTrouble }>, verb: Verb) =>
    `${code(o.agent)} ${wordWith(MERGE_TROUBLES, o.trouble, { verb, agent: o.agent })}`,
  'target-stands': (o: { target: string; moved: boolean }) =>
    `${o.target} has ${o.moved ? 'only the work above' : 'not changed'}.`,
  'not-finished': (o: Of) => `${code(o.agent)} has not finished.`,
  'no-branch': (o: Of) => `${code(o.agent)} works in the shared tree, and has no branch.`,
  'nothing-to-merge': (_: object) => 'No finished branch has anything to merge.',
  'left-out': (o: { agents: string[]; finished: boolean }) =>
    `${o.finished ? 'Built on unfinished work' : 'Not finished'}, and so left out: ${codeList(o.agents, 12)}.`,

  removed: (o: { worktrees: string[]; branches: string[] }) =>
    `Removed ${list([o.worktrees.length && count(o.worktrees.length, 'worktree'), o.branches.length && count(o.branches.length, 'branch', 'branches')].flatMap((part) => part || []))}.`,
  kept: (o: { what: 'worktree' | 'branch'; name: string; reason: ReasonToKeep }) =>
    `Kept the ${o.what} ${o.name}: ${wordWith(REASONS_TO_KEEP, o.reason, undefined)}.`,
};
