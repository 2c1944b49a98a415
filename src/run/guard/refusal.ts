// Why the guard refuses a call, and what the caller can do next.

import { type KindsOf, wordWith } from '../../base/kinds.ts';
import { code, shellWord } from '../../base/quote.ts';
import { clip, codeList, duration, list } from '../../base/words.ts';
import { describeAdvice, describeHarm, type Violation } from '../../ownership/violation.ts';
import { type Of, type Verb, verbsOf } from '../outcomes/verb.ts';
import { wayOut } from '../state/store.ts';
import { FILE_TOOL } from './effects.ts';
import { type PeerRefusal, wordPeerHarm } from './peer-refusal.ts';

/** What follows a harmful command, where the run knows better than the command's own advice. */
const NEXT_STEPS = {
  join: (_: object, verb: Verb) =>
    `A run is open, and you have not said which agent you are. Run ${verb('join <id>')} with the id in your brief, then try again. If you have no brief, change nothing, and report to the dispatcher.`,
  'turn-over': (o: Of, verb: Verb) =>
    `The turn of ${code(o.agent)} is over, and its claim with it. Report what is left to the dispatcher, who can run ${verb(`reopen ${o.agent}`)}.`,
  'wait-for-turn': (o: Of<{ waitsFor: string[] }>, verb: Verb) =>
    `It is not yet the turn of ${code(o.agent)}${o.waitsFor.length ? `, who waits for ${codeList(o.waitsFor, 6)}` : ''}. Change nothing until ${verb('status --wait')} shows it ready.`,
  'wait-for-agents': (_: { agents: string[] }, verb: Verb) =>
    `Wait with ${verb('status --wait')} until they have finished.`,
  'wait-for-holders': (_: { agents: string[] }, verb: Verb) =>
    `Wait with ${verb('status --wait')} until its turn is over.`,
  'stay-in-worktree': (o: { dir: string }) =>
    `Work only in ${code(o.dir)}: give tools paths below it, run git as ${code(`git -C ${shellWord(o.dir)}`)}, and begin other commands with ${code(`cd ${shellWord(o.dir)} &&`)}.`,
  'leave-to-holders': (o: { agents: string[]; later?: boolean }) =>
    `${codeList(o.agents, 6)} ${o.agents.length > 1 ? 'are' : 'is'} ${o.later ? 'to' : 'at'} work there: leave it, and report what is needed to the dispatcher.`,
  'leave-to-dispatcher': (_: object) => 'It is the dispatcher’s: leave it, and report what you need there.',
  'leave-to-run': (o: { agents: string[] }, verb: Verb) =>
    `A run of a plan is open in this clone, and there that belongs to ${codeList(o.agents, 6)}. Leave it until ${verb('status')} shows that done, and tell the user if it cannot wait.`,
  'only-report': (_: object) => 'You are read-only: report it instead, or try it on a copy outside the repository.',
  'ask-for-grant': (o: Of<{ path: string; typed: string[]; isNew: boolean }>, verb: Verb) =>
    `${o.isNew ? 'Unless it is a scratch file, which can go outside the repository' : 'If the task needs that'}, ask with ${verb(`grant ${o.agent} ${o.typed.map(shellWord).join(' ')}`)}.`,
};
export type NextStep = KindsOf<typeof NEXT_STEPS>;

/** What is wrong, and what to do. */
export type Words = [what: string, next: string];
type OfFile<Fields = unknown> = { paths: [string] } & Fields;
type OfShare = Of<{ harm: PeerRefusal['kind'] | 'removes-file'; command: string; paths: string[]; agents: string[] }>;

const OTHER_REFUSALS = {
  'not-joined': (_: object, verb: Verb): Words => [
    'That is not for a caller who has not joined.',
    NEXT_STEPS.join({}, verb),
  ],
  'hook-settings': (o: OfFile): Words => [
    `${codeList(o.paths)} configures the hooks that guard this run.`,
    'Leave it, and report what is needed to the dispatcher.',
  ],
  'second-worktree': (o: Of<{ dir: string }>): Words => [
    `${code(o.agent)} works in ${code(o.dir)}, and its brief takes it there.`,
    'Start it again without `isolation`.',
  ],
  'in-other-worktree': (o: Of<{ dir: string }>): Words => [
    `${code(o.agent)} works in ${code(o.dir)}, and you were started in a worktree that the run does not merge.`,
    'Change nothing, and report that the dispatcher must start you again without `isolation`.',
  ],
  'across-claims': (o: { command: string; agents: string[] }): Words => [
    `${code(clip(o.command))} changes the files of ${codeList(o.agents)}, who are at work at the same time.`,
    'Run it on your own files alone.',
  ],
  'stale-write'({ paths: [path], read, by, typed }: OfFile<{ read: boolean; by?: string; typed?: string }>): Words {
    const what = read
      ? 'has changed since you last read it'
      : `was changed by ${by ? code(by) : 'someone else'}, and you have not read it`;
    return [
      `${code(path)} ${what}, so writing it whole would erase that change.`,
      `Read it ${read ? 'again ' : ''}(${code(`cat ${shellWord(typed ?? path)}`)}), then edit it.`,
    ];
  },
  'erasing-restore': ({ paths: [path], agent, hasCopy }: Of<OfFile<{ hasCopy: boolean }>>, verb: Verb): Words => [
    `${code(path)} holds uncommitted work from before your turn, which restoring it from git would erase.`,
    hasCopy
      ? `To undo only your own edits: ${verb(`show ${agent} ${shellWord(path)} --restore`)}.`
      : 'No copy of that could be kept, so undo your own edits one by one.',
  ],
  'harms-sharer'(o: OfShare, verb: Verb): Words {
    const subject = o.command === FILE_TOOL ? 'This call' : code(clip(o.command, 160));
    const [files, others] = [codeList(o.paths, 5), codeList(o.agents)];
    const harms = (does: string): string =>
      `${subject} would ${does} the work of ${others} in ${files}, which you share.`;
    switch (o.harm) {
      case 'removes-file':
        return [
          `${subject} removes or moves ${files}, which you share with ${others}.`,
          'Edit only your own part, and report the rest to the dispatcher.',
        ];
      case 'takes-work':
        return [harms('take in'), `Commit your own lines alone with ${verb(`commit ${o.agent}`)}.`];
      case 'unstages-work':
        return [harms('unstage'), 'Leave the index as it is.'];
      case 'rewrites-work':
        return [harms('rewrite'), 'Edit only your own lines there, and run it on your other files by name.'];
      default:
        return [harms('throw away'), 'Leave those changes, and undo your own by editing.'];
    }
  },
  'index-in-use': (o: Of): Words => [
    `${code(o.agent)} is staging or committing just now, and one commit would take in the other’s files.`,
    'Run it again in a moment.',
  ],
  'other-identity': (o: Of): Words => [
    `You are ${code(o.agent)}, and cannot become another agent.`,
    'Report what is needed to the dispatcher.',
  ],
  'id-taken': (o: Of, verb: Verb): Words => [
    `Someone else has joined as ${code(o.agent)}.`,
    `If you replace them, the dispatcher must first run ${verb(`reopen ${o.agent}`)}.`,
  ],
  'unknown-agent': (o: { agents: string[] }): Words => [
    'That names no agent of this run.',
    `Spell out one of these ids: ${codeList(o.agents, 12, 'or')}.`,
  ],
  'dispatchers-verb': ({ agent, byDirectory }: Of<{ byDirectory: boolean }>): Words => [
    'That is the dispatcher’s to run.',
    `As ${code(agent)} you may use \`run status\`, \`run show\`, \`run diff\`, ${codeList(
      ['grant', 'release', 'commit', 'done'].map((name) => `run ${name} ${agent}`),
      4,
    )}; report anything else.${byDirectory ? ' If you are the dispatcher, leave this worktree first.' : ''}`,
  ],
  'others-run': (o: { plans: string[] }): Words => [
    `The run of ${list(o.plans)} belongs to another session, which is still live.`,
    'Leave that to it, or ask the user.',
  ],
  'guard-failed': (o: { error: string; unreadable: boolean; startedAt: number }): Words => [
    `Writes are refused, because ${o.unreadable ? 'the run cannot be read' : 'the guard failed'}: ${o.error}.`,
    wayOut(o.startedAt),
  ],
  'other-session': (o: { root: string; lastSeen: number; worktree: string; prepare: string }): Words => [
    `Another session is at work in ${o.root} (last seen ${duration(Date.now() - o.lastSeen)} ago), and two writers in one tree erase each other’s edits.`,
    `Run ${code(o.prepare)}, and make your changes in the worktree that it prepares, ${o.worktree}. Reading here is fine.`,
  ],
};

/** `agent` is the caller, if the write is outside a claim that it holds now. */
export type HarmRefusal = Violation & { agent?: string; next?: NextStep };
export type Refusal = HarmRefusal | PeerRefusal | KindsOf<typeof OTHER_REFUSALS>;

/** The steps that give way to the command's own advice. The others leave the caller nothing to run. */
const AFTER_ADVICE: NextStep['kind'][] = [
  'leave-to-holders',
  'leave-to-dispatcher',
  'only-report',
  'ask-for-grant',
  'wait-for-agents',
];

/** What makes the call harmful just now, where the command alone does not show it. */
function circumstance(next: NextStep): string {
  if (next.kind === 'wait-for-agents') return `, and ${codeList(next.agents, 6)} may be at work`;
  if (next.kind === 'wait-for-holders')
    return `, which ${codeList(next.agents, 6)} ${next.agents.length > 1 ? 'own or read' : 'owns or reads'} right now`;
  return next.kind === 'join' ? ' before joining the run' : '';
}

function wordHarm(refusal: HarmRefusal, verb: Verb): Words {
  const { command, kind, paths, agent, advice, next } = refusal;
  const subject = command === FILE_TOOL ? 'This call' : code(clip(command, 160));
  const where = kind === 'other-checkout' && paths.length ? ` (${codeList(paths.map((path) => clip(path, 160)))})` : '';
  const what = `${subject} ${describeHarm(refusal, agent && `the claim of ${code(agent)}`)}${where}${next ? circumstance(next) : ''}.`;
  if (!next) return [what, describeAdvice(refusal)];
  const own = typeof advice === 'object' && advice.run && AFTER_ADVICE.includes(next.kind) ? advice.text : undefined;
  return [what, own ?? wordWith(NEXT_STEPS, next, verb)];
}

/** `command` starts lint-briefs. */
export const wordRefusal = (refusal: Refusal, command: string): Words =>
  'rule' in refusal
    ? wordHarm(refusal, verbsOf(command))
    : 'lead' in refusal
      ? wordPeerHarm(refusal, verbsOf(command))
      : wordWith(OTHER_REFUSALS, refusal, verbsOf(command));
