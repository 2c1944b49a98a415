// An agent may edit a shared file in part. Whatever else it does there must spare its siblings' lines.

import { once, unique } from '../../base/collections.ts';
import { anyHolds, isFileGlob, type PathSet } from '../../base/globs/glob.ts';
import type { Call } from '../../ledger/calls.ts';
import { ANONYMOUS, isVersion, lookUp } from '../../ledger/entries.ts';
import { observe } from '../../ledger/observe.ts';
import { callersOf, unsavedIn } from '../../ledger/unsaved.ts';
import { readWatch } from '../../ledger/watch.ts';
import { setOfFile, sharesFile } from '../../ownership/holdings.ts';
import type { Owner } from '../../ownership/owner.ts';
import { harmToPeers, type Relation, type Surroundings } from '../../ownership/peers.ts';
import { type Member, ownershipOf } from '../../plan/frozen.ts';
import { effectsOf } from '../../shell/effects.ts';
import { filesReached, reachedBy } from '../../shell/targets.ts';
import type { Run } from '../state/run.ts';
import { typedFrom } from './notices.ts';
import { staleWrite } from './overwrites.ts';
import { filesNamed, type ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';

/** The files that an agent shares, and who has been at them. */
export class Shares {
  private readonly ownership = once(() => ownershipOf(this.run));
  private readonly hooked = once(() => readWatch(this.run.ledger).hooked);

  constructor(
    private readonly run: Run,
    private readonly agent: Member,
  ) {}

  private get self(): Owner {
    return this.ownership().owner(this.agent.id);
  }

  has(path: string): boolean {
    return !this.agent.worktree && sharesFile(this.self, path);
  }

  /** The agents that may work beside it in its tree, or have, with a claim on a file. */
  siblingsIn(path: string): Owner[] {
    return this.ownership().agents.filter(
      (other) =>
        other.isolation === 'shared' && this.ownership().unordered(this.self, other) && anyHolds(other.writes, path),
    );
  }

  /** A change that no call explains may be that of a sibling whose calls reach no hook. */
  relate(makers: string[], path: string): Relation[] {
    const known = makers.filter((id) => id !== ANONYMOUS);
    const unseen = (): string[] =>
      this.siblingsIn(path).flatMap(({ id, state }) => (state === 'waiting' || this.hooked().includes(id) ? [] : id));
    const relations = (known.length ? known : unseen()).map((id): Relation => {
      if (id === this.agent.id) return { is: 'own' };
      const isEarlier = this.ownership().order.before(this.ownership().owner(id), this.self);
      return isEarlier ? { is: 'loose' } : { is: 'peer', id, sameSession: true };
    });
    return relations.length ? relations : [{ is: 'loose' }];
  }

  /** The others who have changed a file during the run, whether or not that has been committed. */
  othersAt(path: string): string[] {
    const versions = lookUp(this.run.ledger).about(path).filter(isVersion);
    return unique(
      versions
        .filter(({ type, unchanged }) => type === 'version' && !unchanged)
        .flatMap((version) => this.relate(callersOf(version), path))
        .flatMap((relation) => ('id' in relation ? relation.id : [])),
    );
  }
}

/** The checkout as if it held only the shared files. The plan answers for the rest. */
function surroundingsOf(shares: Shares, { ledger, view }: ToolCall): Surroundings {
  const unsaved = unsavedIn(ledger);
  return {
    view,
    answersToLead: false,
    inPartOnly: true,
    unsaved(sets: readonly PathSet[]) {
      const named = sets.every(({ glob }) => isFileGlob(glob))
        ? sets.map(({ glob }) => glob.base).filter((path) => shares.has(path))
        : undefined;
      return unsaved((path) => anyHolds(sets, path) && shares.has(path), named).map((file) => ({
        ...file,
        changes: file.changes.map((makers) => shares.relate(makers, file.path)),
      }));
    },
    writers: () => [],
    lastCommitter: () => undefined,
    holdersOf: () => [],
  };
}

/** A file must stay for those who have worked in it, and for those who are yet to, unless the caller has just made it. */
function removal(shares: Shares, agent: string, { effects, view, ledger }: ToolCall): Refusal | undefined {
  const isNew = (path: string): boolean => {
    const first = lookUp(ledger).about(path).find(isVersion);
    return !!first && !first.mode;
  };
  for (const { action, target, command } of effectsOf(effects, 'write')) {
    const reached = action === 'delete' && target ? reachedBy(target, view) : undefined;
    const paths = reached && !reached.outside ? filesReached(reached, view) : [];
    for (const path of paths.filter((one) => shares.has(one) && view.kind(one))) {
      const toCome = isNew(path) ? [] : shares.siblingsIn(path).filter(({ state }) => state !== 'done');
      const agents = unique([...shares.othersAt(path), ...toCome.map(({ id }) => id)]);
      if (agents.length) return { kind: 'harms-sharer', harm: 'removes-file', command, paths: [path], agent, agents };
    }
  }
  return undefined;
}

/** Why a call would harm a sibling's part of a shared file, if it would. The ledger must have seen the files that it names. */
export function harmToSharers(run: Run, agent: Member, toolCall: ToolCall, call: Call): Refusal | undefined {
  if (!agent.writes.some(({ shared }) => shared)) return undefined;
  const { ledger, effects, view, claims, event } = toolCall;
  const shares = new Shares(run, agent);
  // Staging changes no file, so nothing has looked at the ones that it takes.
  if (call.stages && !call.commits) observe(ledger, { everywhere: true, claims });
  const removed = removal(shares, agent.id, toolCall);
  if (removed) return removed;
  const harm = harmToPeers(effects, surroundingsOf(shares, toolCall));
  if (harm) {
    const { kind, command, paths, agents } = harm;
    return { kind: 'harms-sharer', harm: kind, command, paths, agent: agent.id, agents };
  }
  // A copy or a program's output replaces the whole file too.
  const intents = call.intents.map((intent) => ({
    ...intent,
    files: filesNamed([intent])
      .filter((path) => shares.has(path))
      .map(setOfFile),
  }));
  const stale = staleWrite(ledger, { ...call, intents }, (path) => shares.othersAt(path).length > 0);
  return stale?.kind === 'stale-write' ? { ...stale, typed: typedFrom(event.cwd, view.root, stale.paths[0]) } : stale;
}
