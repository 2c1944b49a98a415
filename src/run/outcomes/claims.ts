import type { Finding } from '../../base/finding.ts';
import { type KindsOf, wordWith } from '../../base/kinds.ts';
import { code, shellWord } from '../../base/quote.ts';
import { codeList, count, list } from '../../base/words.ts';
import type { Circle, Link } from '../state/circles.ts';
import type { Of, OfPaths, Verb } from './verb.ts';

const operands = ({ agent, paths }: OfPaths): string => [agent, ...paths.map(shellWord)].join(' ');
const waitAgain = (o: OfPaths, verb: Verb): string => verb(`grant ${operands(o)} --wait`);

function wordLink({ agent, on, reason, paths }: Link): string {
  const what = { files: paths.length ? `${codeList(paths)} of ` : '', turn: '', place: 'the place of ' }[reason];
  return `${code(agent)} waits for ${what}${code(on)}`;
}

/** The way out is for the circle's first agent to give way. */
export function wordCircle(circle: Circle, verb: Verb): string {
  const [first, last] = [circle[0] as Link, circle.at(-1) as Link];
  // Where nobody wants its files, the one that it waits for has not begun, and can do without them meanwhile.
  const way = last.paths.length
    ? `Let ${code(last.agent)} go first with ${verb(`release ${operands({ agent: first.agent, paths: last.paths })}`)}, then ask again with \`--wait\`.`
    : `${code(first.agent)} must finish without that and report it, unless the dispatcher ${first.paths.length ? `runs ${verb(`release ${operands({ agent: first.on, paths: first.paths })}`)}` : 'changes the plan'}.`;
  return `Waiting in a circle, which is a deadlock: ${list(circle.map(wordLink), 8)}. ${way}`;
}

/** What an agent can do about a grant that others stand in the way of. */
const NEXT_STEPS = {
  'leave-it': (_: object) => 'Leave it, and report what is needed to the dispatcher.',
  'may-wait': (o: OfPaths<{ holders: string[] }>, verb: Verb) =>
    `To queue until ${codeList(o.holders)} ${o.holders.length > 1 ? 'have' : 'has'} finished there, run ${waitAgain(o, verb)}. Or leave it, and report what is needed to the dispatcher.`,
  'wait-timed-out': (o: OfPaths<{ holders: string[]; seconds: number }>, verb: Verb) =>
    `The wait for ${codeList(o.holders)} ended after ${count(o.seconds, 'second')}. To wait on in the same place, run ${waitAgain(o, verb)}. Or report what is needed to the dispatcher.`,
  'wait-in-circle': (o: Of<{ circle: Circle }>, verb: Verb) => wordCircle(o.circle, verb),
};
export type AfterRefusal = KindsOf<typeof NEXT_STEPS>;

type Refused<Fields> = Of<Fields & { next?: AfterRefusal }>;
const wordNext = ({ next = { kind: 'leave-it' } }: Refused<unknown>, verb: Verb): string =>
  wordWith(NEXT_STEPS, next, verb);

/** Of `grant` and `release`, and of what a claim does not allow. */
export const CLAIM_OUTCOMES = {
  granted: (o: Of<{ claims: string[]; tests: string[] }>) =>
    `${code(o.agent)} may now change ${codeList(o.claims, 8)}.${o.tests.length ? ` With that it gets ${codeList(o.tests, 8)}.` : ''}`,
  'grant-warning': (o: { finding: Finding }) => `Warning: ${o.finding.message} [${o.finding.rule}]`,
  'grant-collides': (o: Refused<{ findings: Finding[] }>, verb: Verb) =>
    [...o.findings.slice(0, 5).map(({ message, rule }) => `Not granted: ${message} [${rule}]`), wordNext(o, verb)].join(
      '\n',
    ),
  'grant-behind': (o: Refused<{ paths: string[]; agents: string[] }>, verb: Verb) =>
    `Not granted: ${codeList(o.agents)} asked for ${codeList(o.paths)} first.\n${wordNext(o, verb)}`,
  'grant-reserved': (o: Refused<{ paths: string[] }>, verb: Verb) =>
    `Not granted: ${codeList(o.paths)} is the dispatcher’s. ${wordNext(o, verb)}`,
  'grant-outside': (o: { claim: string; reason: string }) => `Not granted: ${code(o.claim)} ${o.reason}.`,
  'grant-invalid': (o: { message: string; help: string }) => `Not granted. ${o.message} ${o.help}`,
  'grant-too-late': (o: Of, verb: Verb) =>
    `Not granted: ${code(o.agent)} has finished. The dispatcher can run ${verb(`reopen ${o.agent}`)}.`,

  released: (o: OfPaths<{ tests: string[] }>) =>
    `${code(o.agent)} has given up ${codeList(o.paths, 8)}${o.tests.length ? `, and with that ${codeList(o.tests, 8)}` : ''}. What it has changed there stays its work.`,
  withdrawn: (o: OfPaths) => `${code(o.agent)} no longer asks for ${codeList(o.paths, 8)}.`,
  'release-unheld': (o: OfPaths) => `Nothing was released: ${code(o.agent)} has no claim on ${codeList(o.paths, 8)}.`,
  'release-invalid': (o: { message: string; help: string }) => `Nothing was released. ${o.message} ${o.help}`,
  'release-too-late': (o: Of) => `${code(o.agent)} has finished, so its files are free already.`,

  'restore-shared': (o: { path: string; agents: string[] }) =>
    `${code(o.path)} was left alone, since ${codeList(o.agents)} ${o.agents.length > 1 ? 'have' : 'has'} changed it too. Undo your own lines by editing.`,
};
