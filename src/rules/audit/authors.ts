import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import type { State } from '../../ledger/states.ts';
import { isMending, type Writer } from '../../ledger/writers.ts';
/** Says no more of who did something than the record shows. */
export function circumstances({ proven, during, agent }: Writer): string {
  if (proven) return `by a call of ${code(proven)}`;
  if (during.length) return `during ${during.length > 1 ? 'calls' : 'a call'} of ${list(during.map(code))}`;
  return agent ? `while ${code(agent)} had the file` : 'outside any recorded call';
}

/** Whose turn a change falls in. Nobody answers for another's file on the strength of an open call. */
export function answerableFor({ writer, owners, position }: State): string | undefined {
  if (isMending(writer.how)) return undefined;
  return writer.proven ?? (position >= 0 && owners?.length === 1 ? owners[0] : undefined);
}
