import { code } from '../../base/quote.ts';
import { codeList } from '../../base/words.ts';
import type { Of } from './verb.ts';

type OfFile<Fields = unknown> = { path: string } & Fields;
/** `writers` made the lost edit, and `aside` is a file that holds what could not stay. */
type OfLoss = OfFile<{ writers: string[]; aside: string }>;

const edit = ({ writers }: Pick<OfLoss, 'writers'>): string =>
  writers.length ? `edit of ${codeList(writers)}` : 'edit';
const leftAlone = ({ aside }: OfLoss): string =>
  `so the file was left alone. The merge is in ${aside}: resolve it, and copy it over.`;

/** Of `recover` and `show --restore`. */
export const FILE_OUTCOMES = {
  recovered: (o: OfFile<{ writers: string[]; aside?: string; undone?: boolean }>) =>
    `Put the ${o.writers.length ? '' : o.undone ? 'undone ' : 'lost '}${edit(o)} back into ${code(o.path)}.${o.aside ? ` What had overwritten it is in ${o.aside}.` : ''}`,
  'nothing-recorded': (o: { root: string }) =>
    `Nothing is on record in ${o.root}: no run is open, and no agent with the guard installed has had company there.`,
  'nothing-lost': (o: OfFile) => `No edit to ${code(o.path)} is known to be lost.`,
  'no-copy': (o: OfFile<{ reason: string }>) => `No copy of ${code(o.path)} could be kept: ${o.reason}.`,
  'recovery-blocked': (o: OfLoss & { obstacle: string }) =>
    `${code(o.obstacle)} is now ${o.obstacle === o.path ? 'a folder' : 'a file or link'}, and was left alone. The lost ${code(o.path)} is in ${o.aside}.`,
  'recovery-conflicts': (o: OfLoss) =>
    `The lost ${edit(o)} conflicts with what ${code(o.path)} holds now, ${leftAlone(o)}`,
  'recovery-unsafe': (o: OfLoss) =>
    `The lost ${edit(o)} would replace ${code(o.path)}, of which there is no copy, ${leftAlone(o)}`,
  'just-changed': (o: OfFile) => `${code(o.path)} has just changed. Try again.`,

  restored: (o: Of<OfFile>) => `${code(o.path)} is as it was when the turn of ${code(o.agent)} began.`,
  'restore-unclaimed': (o: Of<OfFile>) => `${code(o.agent)} has no claim on ${code(o.path)} now, so it was left alone.`,
  'restore-unsafe': (o: OfFile<{ reason: string }>) =>
    `${code(o.path)} was left alone, since no copy of it could be kept: ${o.reason}.`,
};
