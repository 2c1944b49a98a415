import { code, shellWord } from '../../base/quote.ts';
import { codeList, count, list } from '../../base/words.ts';
import type { Of, Verb } from './verb.ts';

type OfWork<Fields = unknown> = { agents: string[] } & Fields;
/** `others` must go first. Those that are `together` wait for `agents` in turn. */
type Tangle = OfWork<{ paths: string[]; others: string[]; together: string[] }>;

const linesOf = (agents: string[]): string =>
  agents.join() === 'outside' ? 'lines of no known agent' : `lines of ${codeList(agents, 6)}`;

function wayOut(name: string, { agents, others, together }: Tangle, verb: Verb): string {
  if (together.length)
    return `Some of those rest on these in turn, so they can only go together: ${verb(`${name} ${[...agents, ...together].join(' ')}`)}.`;
  return `Those must go first: ${list(
    others.map((id) => verb(`${name} ${id}`)),
    6,
  )}.`;
}

/** Of `diff`, `commit` and `undo`. */
export const WORK_OUTCOMES = {
  'no-work': (o: OfWork) =>
    o.agents.join() === 'outside'
      ? 'No uncommitted lines come from outside the known agents.'
      : `There are no uncommitted ${linesOf(o.agents)}.`,
  'work-opaque': (o: OfWork<{ path: string; reason: string }>) =>
    `The ${linesOf(o.agents)} in ${code(o.path)} cannot be told from the rest, since ${o.reason}. Deal with that file in git.`,
  'work-doubtful': (o: OfWork<{ paths: string[] }>, verb: Verb) =>
    `Left out: changes in ${codeList(o.paths, 6)} that ${codeList(o.agents, 6, 'or')} may have made, while others could have too. ${verb('diff outside')} shows them.`,
  'diff-rests': (o: Tangle) =>
    `In ${codeList(o.paths, 6)} the patch applies on top of uncommitted ${linesOf(o.others)}.`,

  committed: (o: OfWork<{ commit: string; branch: string | null; paths: string[] }>) =>
    `Committed the ${linesOf(o.agents)} in ${count(o.paths.length, 'file')}, as ${o.commit.slice(0, 7)}${o.branch ? ` on ${o.branch}` : ''}.`,
  'commit-rests': (o: Tangle, verb: Verb) =>
    `Nothing was committed. In ${codeList(o.paths, 6)}, the ${linesOf(o.agents)} rest on uncommitted ${linesOf(o.others)}. ${wayOut('commit', o, verb)}`,
  'commit-refused': (o: { said: string }) => `Nothing was committed. Git or a commit hook said:\n${o.said}`,
  'commit-raced': (_: object) => 'Nothing was committed, since other commits kept coming first. Try again.',
  'git-busy': (o: { operation: string }) => `Nothing was committed: a ${o.operation} is in progress. Finish it first.`,
  'branch-in-use': (o: { branch: string }) =>
    `Nothing was committed: ${o.branch} is checked out in another worktree. Name another branch.`,
  'hook-changed': (o: { paths: string[] }) =>
    `A commit hook changed ${codeList(o.paths, 6)}. The working tree has that change too.`,
  'hook-change-conflicts': (o: { paths: string[] }) =>
    `A commit hook changed ${codeList(o.paths, 6)} where the working tree has other changes. Those were left alone, and the hook’s change is in the commit only.`,
  'hook-fixed': (o: { paths: string[] }) =>
    `The hook changed ${codeList(o.paths, 6)}, and the working tree has that change now. Look it over, and commit again.`,
  'hook-fix-conflicts': (o: { paths: string[] }) =>
    `The hook changed lines of ${codeList(o.paths, 6)} that others have changed. That was left out: commit their lines first, or with these.`,
  'index-behind': (o: { paths: string[] }) =>
    `Git’s index was locked, and may be out of step. Run ${code(`git reset -q -- ${o.paths.map(shellWord).join(' ')}`)} from the root.`,
  'work-apart': (o: Of<{ dir: string; branch: string }>) =>
    `${code(o.agent)} has a worktree and a branch of its own, ${o.branch}, where all lines are its own. Use git there: ${code(`git -C ${shellWord(o.dir)}`)}.`,

  undone: (o: OfWork<{ paths: string[] }>, verb: Verb) =>
    `Took the ${linesOf(o.agents)} out of ${codeList(o.paths, 6)}. To put them back: ${verb(`recover ${o.paths.map(shellWord).join(' ')}`)}.`,
  'undo-rests': (o: Tangle, verb: Verb) =>
    `Nothing was undone. In ${codeList(o.paths, 6)}, ${linesOf(o.others)} rest on the ${linesOf(o.agents)}. ${wayOut('undo', o, verb)}`,
  'undo-blocked': (o: { path: string }) => `Nothing was undone: something else now stands where ${code(o.path)} was.`,
};
