import { type KindsOf, wordWith } from '../../base/kinds.ts';
import { code } from '../../base/quote.ts';
import { describeOutput, type ShellFailure } from '../../base/shell-failure.ts';
import { clip, codeList, count } from '../../base/words.ts';
import { assignments } from '../../briefs/setting.ts';
import type { AgentState } from '../../ownership/owner.ts';
import type { GrepBack } from '../../plan/turns.ts';
import { describeHidden } from '../../rules/support/wording.ts';
import type { Of, OfPaths, Verb } from './verb.ts';
/** Why an agent whose predecessors have finished still cannot start. */
export const OBSTACLES = {
  'unmerged-work': (o: { agents: string[] }, verb: Verb) =>
    `the shared tree lacks the work of ${codeList(o.agents)}. Merge it with ${verb('integrate')}.`,
  'uncommitted-work': (o: { paths: string[] }) =>
    `its worktree would lack the uncommitted changes to ${codeList(o.paths)}. Commit them.`,
  'missing-work': (o: OfPaths, verb: Verb) =>
    `the changes of ${code(o.agent)} to ${codeList(o.paths)} are neither in the tree nor in a commit. Bring them back and commit them, or go on without them after ${verb(`done ${o.agent}`)}.`,
  'conflicting-work': (o: { paths: string[] }, verb: Verb) =>
    `the work that it comes after conflicts in ${codeList(o.paths)}. Resolve that with ${verb('integrate')}.`,
  'no-place': (o: { concurrency: number }) =>
    `it waits for a free place, as its plan runs at most ${count(o.concurrency, 'agent')} at once.`,
  'worktree-failed': (o: { error: string }) =>
    `its worktree could not be made: ${o.error}${o.error.includes('Read-only file system') ? '\nA sandbox keeps git from making worktrees. Run this outside the sandbox, or use `isolation: shared`.' : ''}`,
  'setup-failed': (o: ShellFailure) => `the setup command ${code(clip(o.command))} ${o.how}. ${describeOutput(o)}`,
};
export type Obstacle = KindsOf<typeof OBSTACLES>;

export const wordObstacle = (obstacle: Obstacle, verb: Verb): string => wordWith(OBSTACLES, obstacle, verb);

const notDone = ({ agent }: Of, why: string): string => `${code(agent)} is not done: ${why}`;

/** Of `join`, `done` and `reopen`, and of the turns that follow from them. */
export const TURN_OUTCOMES = {
  ready: (o: { agents: string[] }) => `Ready now: ${codeList(o.agents, 20)}.`,
  'cannot-start': (o: Of<{ obstacle: Obstacle }>, verb: Verb) =>
    `${code(o.agent)} cannot start: ${wordObstacle(o.obstacle, verb)}\nTry again with ${verb(`reopen ${o.agent}`)}.`,
  blocked: (o: { agents: string[]; obstacle: Obstacle }, verb: Verb) =>
    `${codeList(o.agents)} cannot start yet: ${wordObstacle(o.obstacle, verb)}`,

  joined(o: Of<{ state: AgentState; dir: string; claims: string[] }>, verb: Verb) {
    const standing = {
      ready: `Work in ${o.dir}. You may change ${o.claims.length ? codeList(o.claims, 8) : 'nothing'}.`,
      waiting: `It is not your turn yet. Change nothing until ${verb('status --wait')} shows you ready.`,
      done: 'Your turn is over; change nothing.',
      failed: 'Your turn has been ended; change nothing.',
    };
    return `You are ${code(o.agent)}. ${standing[o.state]}`;
  },
  unguarded: (_: object) =>
    'Warning: no hook saw this call, so nothing keeps you to your files. Keep to them yourself, and tell the dispatcher.',
  environment: (o: { env: Record<string, string> }) => `Yours alone: ${assignments(o.env)}`,
  brief: (o: Of<{ file: string }>, verb: Verb) => `Your brief is ${o.file}; ${verb(`brief ${o.agent}`)} prints it.`,

  'not-begun': (o: Of) => notDone(o, 'its turn has not begun. The dispatcher can skip it with --force.'),
  'old-text-left': (o: OfPaths<{ find: string; hidden?: string[] }>) =>
    notDone(
      o,
      `${code(clip(o.find))} is still in ${codeList(o.paths, 10)}.${describeHidden(o.hidden)} Finish the sweep, or report why not.`,
    ),
  'sweep-unread': (o: OfPaths<{ find: string }>) =>
    notDone(o, `${codeList(o.paths, 10)} cannot be read, and may still hold ${code(clip(o.find))}. Report that.`),
  uncommitted: (o: OfPaths) =>
    notDone(o, `its worktree holds uncommitted changes to ${codeList(o.paths, 10)}. Commit or remove them.`),
  'changed-outside-claim': (o: OfPaths) =>
    `${code(o.agent)} has also changed ${codeList(o.paths, 10)}, outside its claim. Say why in your report.`,
  'grep-back': (o: GrepBack) =>
    `Grep-back: ${code(clip(o.find))} is left in ${count(o.left.length, 'file')}; the new text is in ${o.replaced}.`,
  done: (o: Of) => `${code(o.agent)} is done.`,
  failed: (o: Of) => `${code(o.agent)} has failed. Those who come after it keep waiting.`,

  vacated: (o: Of<{ state: AgentState }>) => `${code(o.agent)} is still ${o.state}; a replacement can now join as it.`,
  reopened: (o: Of<{ ready: boolean }>) => `Reopened ${code(o.agent)}${o.ready ? '; it has its claim again' : ''}.`,
  'places-taken': (o: Of<{ agents: string[] }>, verb: Verb) =>
    `${code(o.agent)} cannot be reopened: its plan’s \`concurrency\` leaves no free place beside ${codeList(o.agents, 6)}. Wait with ${verb('status --wait')}, and try again.`,
  recalled: (o: Of) => `${code(o.agent)} had not begun, and waits for it again.`,
  'claim-in-use': (o: OfPaths<{ holder: string }>, verb: Verb) =>
    `${code(o.agent)} cannot be reopened while ${code(o.holder)} is at work on ${codeList(o.paths)}. Wait for it, or end its turn with ${verb(`done ${o.holder} --failed`)}.`,
};
