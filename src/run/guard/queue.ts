// Calls that need the same files, or git's index, go one after the other.
import { activityIn, beginCall, type Call, forgetCall } from '../../ledger/calls.ts';
import { ANONYMOUS } from '../../ledger/entries.ts';
import { describeCall, filesNamed, type ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';

const WAIT_MS = 2000;
/** A call that has been open for this long is waiting for the user, or has been denied. */
const STALLED_MS = 5000;
/** A commit may wait for the user, or for tests, before it takes the index. */
const COMMIT_MS = 2 * 60_000;

const usesIndex = ({ stages, commits, commitsIndex }: Call): boolean => !!(stages || commits || commitsIndex);
/** What one stages, the other would commit. */
const wouldMix = (a: Call, b: Call): boolean => !!((a.stages && b.commitsIndex) || (b.stages && a.commitsIndex));

/**
 * Runs `open`, which judges and opens a call, once no other agent's open call is in its way. After two seconds it goes
 * ahead, unless it would then stage into another's commit, or commit what another stages.
 */
export async function inTurn(
  toolCall: ToolCall,
  waitMs: number | undefined,
  open: () => Refusal | undefined,
): Promise<Refusal | undefined> {
  const { ledger } = toolCall;
  const mine = describeCall(toolCall);
  const files = filesNamed(mine.intents);
  if (mine.agent === ANONYMOUS || (!files.length && !usesIndex(mine))) return open();
  const isInTheWay = (other: Call): boolean =>
    other.agent !== mine.agent &&
    mine.began - other.began < (wouldMix(mine, other) ? COMMIT_MS : STALLED_MS) &&
    ((usesIndex(mine) && usesIndex(other)) || filesNamed(other.intents).some((path) => files.includes(path)));
  // Of two hooks at once, each shows itself before it looks, so at least one sees the other.
  const claim: Call = { ...mine, id: `${mine.id}-index`, intents: [], opaque: false, commits: false };
  for (;;) {
    if (usesIndex(mine)) beginCall(ledger, claim);
    try {
      const others = activityIn(ledger).calls.filter(isInTheWay);
      if (!others.length || Date.now() - mine.began >= (waitMs ?? WAIT_MS)) {
        const rival = others.find((other) => wouldMix(mine, other));
        return rival ? { kind: 'index-in-use', agent: rival.agent } : open();
      }
    } finally {
      if (usesIndex(mine)) forgetCall(ledger, claim);
    }
    await new Promise((resume) => setTimeout(resume, 10 + Math.random() * 30));
  }
}
