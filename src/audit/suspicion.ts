import { anyHolds } from '../claims/glob.ts';
import { memoize, once } from '../core/collections.ts';
import { authorOf } from '../state/activity.ts';
import { orderOf } from '../state/order.ts';
import type { Run } from '../state/run.ts';
import type { History } from './history.ts';
import { linesOf } from './hunks.ts';
import { tally } from './reversal.ts';

/** What a file's own history does not tell. */
export interface Suspicion {
  /** The hand cannot have meant to edit the victim's lines: it was running beside the victim, or sweeping. */
  unaware(hand: string | undefined, victim: string): boolean;
  /** The hand was to delete the file, or has put these lines into another. */
  moved(hand: string | undefined, path: string, lines: string[]): boolean;
}

export function suspicionIn(run: Run, histories: History[]): Suspicion {
  const order = once(() => orderOf(run));
  const agents = new Map(run.agents.map((agent) => [agent.id, agent]));
  const gainedBy = memoize((hand: string) => {
    const fileOf = new Map<string, string>();
    for (const { path, states } of histories) {
      for (const [n, state] of states.entries()) {
        if (!n || authorOf(state) !== hand) continue;
        const had = tally(linesOf(states[n - 1]?.content() ?? null));
        for (const line of linesOf(state.content())) if (!had(line)) fileOf.set(line.trim(), path);
      }
    }
    return fileOf;
  });
  return {
    unaware: (hand, victim) =>
      !!hand &&
      agents.has(hand) &&
      agents.has(victim) &&
      (agents.get(hand)?.op === 'sweep' || order().concurrent(hand, victim)),
    moved: (hand, path, lines) =>
      !!hand &&
      (anyHolds(agents.get(hand)?.deletes ?? [], path) ||
        (lines.length > 0 && lines.every((line) => (gainedBy(hand).get(line.trim()) ?? path) !== path))),
  };
}
