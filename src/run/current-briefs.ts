// A run's briefs as they are now: the manifest's words, with the present claims and the work so far.

import { readFileSync } from 'node:fs';
import { memoize, once, sortedUnique } from '../base/collections.ts';
import { errorCode } from '../base/errors.ts';
import { anyHolds, holds, isFileGlob, spellGlob } from '../base/globs/glob.ts';
import { type AgentOutline, agentBrief } from '../briefs/agent-brief.ts';
import { type Brief, sealed } from '../briefs/compile.ts';
import { type DispatcherOutline, dispatcherBrief } from '../briefs/dispatcher-brief.ts';
import type { EarlierWork, Work } from '../briefs/earlier-work.ts';
import type { Holdings } from '../briefs/files-section.ts';
import type { ListedClaim } from '../briefs/markdown.ts';
import { readEntries } from '../ledger/entries.ts';
import { orderAgents } from '../ownership/order.ts';
import { claimsOf, dispatcherBriefOf, type FrozenClaim, type FrozenManifest, type Member } from '../plan/frozen.ts';
import { statOf } from '../repo/checkout.ts';
import { writeAtomically } from '../repo/write.ts';
import type { Presence } from './agents/presence.ts';
import { hasStopped } from './guard/crew.ts';
import { loadOutline } from './state/outlines.ts';
import { type Run, requireMember, treeOf } from './state/run.ts';
import { changesIn } from './status.ts';
import { changedInWorktree } from './worktrees/branches.ts';

/** A file that is excepted from its own claim is not held. */
const heldBy = (agent: Member): FrozenClaim[] =>
  claimsOf(agent).filter((claim) => !isFileGlob(claim.glob) || holds(claim, claim.glob.base));

function holdingsOf(run: Run, agent: Member, { sizes }: AgentOutline): Holdings {
  const sizeOf = new Map(sizes);
  const tree = agent.turn.worktree?.made ? treeOf(run, agent) : run.plan.root;
  const writes = heldBy(agent).map(
    ({ glob, except, via, shared }): ListedClaim => ({
      glob,
      via,
      shared,
      // Every pattern leaves out the manifests and briefs, which goes without saying.
      except: except.filter(({ base, rest }) => rest || !run.plan.planFiles.includes(base)),
      size: isFileGlob(glob) ? Number(!!statOf(`${tree}/${glob.base}`)) : sizeOf.get(spellGlob(glob)),
    }),
  );
  const stillOwns = (id: string, path: string): boolean =>
    run.agents.some((other) => other.id === id && anyHolds(claimsOf(other), path));
  return { writes, stillOwns };
}

function earlierWorkIn(run: Run): (agent: Member) => EarlierWork {
  const order = once(() => orderAgents(run.agents));
  const changes = once(() => changesIn(run.ledger, readEntries(run.ledger)));
  const workOf = memoize((id: string): Work => {
    const agent = requireMember(run, id);
    const { state, handover } = agent.turn;
    const changed = sortedUnique(agent.worktree ? changedInWorktree(run, agent) : (changes().get(id) ?? []));
    return { id, changed, note: handover?.note, failed: state === 'failed' };
  });
  return (agent) => {
    const before = agent.step ? run.agents.filter((other) => order().before(other, agent)) : [];
    const finished = before.filter(({ turn }) => turn.state === 'done' || turn.state === 'failed');
    return {
      predecessors: finished.sort((a, b) => b.step - a.step).map(({ id }) => id),
      awaited: finished.length < before.length,
      begun: agent.turn.began,
      workOf,
    };
  };
}

/** The briefs of some agents, and of the dispatchers of some plans. One whose outline is missing is left out. */
export function briefsNow(run: Run, agents: readonly Member[], manifests: readonly FrozenManifest[]): Brief[] {
  const earlierWork = earlierWorkIn(run);
  const ofAgents = agents.flatMap((agent): Brief[] => {
    const name = `${agent.id}.md`;
    const outline = loadOutline<AgentOutline>(run.dir, name);
    if (!outline) return [];
    const text = agentBrief(outline, holdingsOf(run, agent, outline), earlierWork(agent));
    return [{ name, agent: agent.id, content: sealed(name, text) }];
  });
  const ofDispatchers = manifests.flatMap((manifest): Brief[] => {
    const name = dispatcherBriefOf(manifest);
    const outline = loadOutline<DispatcherOutline>(run.dir, name);
    if (!outline) return [];
    const own = run.agents.filter(({ plan }) => plan === manifest.name).map((one) => ({ ...one, writes: heldBy(one) }));
    return [{ name, content: sealed(name, dispatcherBrief(outline, own)) }];
  });
  return [...ofAgents, ...ofDispatchers];
}

/** Brings the brief files of a run up to date: those of some agents, or else all, the dispatchers' included. */
export function rewriteBriefs(run: Run, agents?: readonly Member[]): void {
  for (const { name, content } of briefsNow(run, agents ?? run.agents, agents ? [] : run.plan.manifests)) {
    const path = `${run.dir}/briefs/${name}`;
    if (!statOf(path) || readFileSync(path, 'utf8') !== content) writeAtomically(path, content);
  }
}

/** From inside a sandbox the state can be read and not changed. */
export function unlessReadOnly(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!['EROFS', 'EPERM', 'EACCES'].includes(errorCode(error) ?? '')) throw error;
  }
}

/** Readies the briefs of those who have stopped, for their replacements. */
export function rewriteStoppedBriefs(run: Run, presence: Presence): void {
  const stopped = run.agents.filter((agent) => hasStopped(agent, presence));
  unlessReadOnly(() => rewriteBriefs(run, stopped));
}
