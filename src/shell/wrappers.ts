import { BUILTINS } from './builtins.ts';
import { type Invocation, type Shell, spell } from './shell.ts';
import { programName } from './table.ts';

const MOST_SKIPPED = 4;

/** The known command that an unknown program is given to run, as in `rtk git stash` or `doppler run -- npm ci`. */
export function wrappedBy(call: Invocation, { table }: Shell): Invocation | undefined {
  const { args } = call;
  const dashes = args.findIndex(({ text }) => text === '--');
  const isKnown = (n: number): boolean => {
    const text = args[n]?.text ?? '';
    const rows = /^[\w.-]+$/.test(text) ? table(programName(text)) : [];
    return (rows.length > 0 || Object.hasOwn(BUILTINS, text)) && (n === dashes + 1 || !rows.some(({ word }) => word));
  };
  // Only flags, their values and the verbs of running stand between a wrapper and its command.
  const mayPrecede = (n: number): boolean =>
    /^(?:-|\.$|(?:run|exec|x|proxy)$|\w+=)/.test(args[n]?.text ?? '') || /^-/.test(args[n - 1]?.text ?? '');
  let at = 1;
  while (at <= MOST_SKIPPED && !isKnown(at) && mayPrecede(at)) at += 1;
  if (!isKnown(at)) at = dashes + 1;
  return at > 0 && isKnown(at)
    ? { ...call, args: args.slice(at), prefix: `${call.prefix}${spell(args.slice(0, at))} ` }
    : undefined;
}
