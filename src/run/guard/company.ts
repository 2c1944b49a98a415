// The guard for a caller that has company in a checkout, with or without a run.

import { memoize, unique } from '../../base/collections.ts';
import { skimCommandLine } from '../../base/command-line.ts';
import { indexClaims, isFileGlob, WHOLE_TREE } from '../../base/globs/glob.ts';
import { activityIn, type Call } from '../../ledger/calls.ts';
import { type Entry, isVersion, lookUp } from '../../ledger/entries.ts';
import { observe } from '../../ledger/observe.ts';
import { callersOf, unsavedIn, writtenBy } from '../../ledger/unsaved.ts';
import { harmToPeers, ownWorkIn, type PeerHarm, type Relation, type Surroundings } from '../../ownership/peers.ts';
import { effectsOf } from '../../shell/effects.ts';
import type { Attendee, Presence } from '../agents/presence.ts';
import { lastCommitter, ownPorts, peersIn, picksOwn, portsUsedBy } from './holdings.ts';
import { typedFrom } from './notices.ts';
import { staleWrite } from './overwrites.ts';
import type { ToolCall } from './recording.ts';
import type { Refusal } from './refusal.ts';
import type { Attendance } from './visit.ts';

/** A caller among the agents of its clone. */
export interface Standpoint {
  presence: Presence;
  self: Attendee;
  /** How an author in the ledger stands to the caller. */
  relate(author: string): Relation;
  /** Peers that count as writers before they have written. */
  expected?: Relation[];
  /** A plan says what it may do to everyone but the agents outside that plan. */
  isPlanned?: boolean;
}

const RESTING_MS = 30_000;

export function relationTo(presence: Presence, self: Attendee, author: string): Relation {
  const holder = presence.holderOf(author);
  if (!holder) return { is: 'loose' };
  return holder.id === self.id
    ? { is: 'own' }
    : {
        is: holder.id === self.lead ? 'lead' : 'peer',
        id: holder.id,
        sameSession: holder.session === self.session,
        resting: !self.lead && !holder.lead && Date.now() - holder.lastSeen > RESTING_MS,
      };
}

export function surroundingsOf({ ledger, view, effects }: ToolCall, standpoint: Standpoint): Surroundings {
  const { presence, self, expected = [], isPlanned } = standpoint;
  const relate = memoize(standpoint.relate);
  const unsaved = unsavedIn(ledger);
  const lead = self.lead ? presence.known(self.lead) : undefined;
  const isPeer = (id: string): boolean => relate(id).is === 'peer';
  return {
    view,
    answersToLead: !isPlanned && !!lead && Object.hasOwn(lead.checkouts, ledger.root),
    unsaved(sets) {
      const log = lookUp(ledger);
      // Git need not be asked about a named file that nobody has been seen to change.
      const named =
        sets.every(({ glob }) => isFileGlob(glob)) && sets.length < 64 ? sets.map(({ glob }) => glob.base) : undefined;
      const isOthers = (entry: Entry): boolean =>
        isVersion(entry) && (entry.type === 'found' || callersOf(entry).some((id) => relate(id).is !== 'own'));
      if (named && !named.some((path) => log.about(path).some(isOthers))) return [];
      const { holds } = indexClaims(sets);
      return unsaved(holds, named).map((file) => ({
        ...file,
        changes: file.changes.map((makers) => (makers.length ? makers.map(relate) : [{ is: 'loose' }])),
      }));
    },
    writers: () => [...expected, ...[...writtenBy(ledger).keys()].map(relate)],
    lastCommitter() {
      const committer = lastCommitter(ledger);
      return committer === undefined ? undefined : relate(committer);
    },
    holdersOf(subject, cwd) {
      if (subject.kind !== 'process')
        return peersIn(subject, cwd, ledger.root, standpoint)
          .map(({ id }) => id)
          .filter(isPeer);
      if (picksOwn(subject.name, ownPorts(effects, standpoint))) return [];
      const busy = activityIn(ledger).calls.flatMap(({ agent, opaque }) => (opaque ? agent : []));
      const lingering = presence.live().flatMap(({ id, background }) => (background ? id : []));
      return unique([...busy, ...lingering]).filter(isPeer);
    },
  };
}

/** `run undo` is for an agent's own work, and for that of one who has finished. */
function undoOfPeers({ ledger, effects }: ToolCall, { relate }: Standpoint): PeerHarm | undefined {
  for (const { args, command } of effectsOf(effects, 'lint-briefs')) {
    const { name, operands } = skimCommandLine(args);
    const agents = name === 'run undo' ? operands.filter((id) => 'id' in relate(id)) : [];
    const paths = unique(agents.flatMap((id) => writtenBy(ledger).get(id) ?? []));
    if (paths.length) return { kind: 'removes-work', command, paths, agents };
  }
  return undefined;
}

/** Why a call would harm someone else's work, if it would. The ledger must have seen the files that it reaches. */
export function harmInCompany(toolCall: ToolCall, call: Call, standpoint: Standpoint): Refusal | undefined {
  const { ledger, effects, view } = toolCall;
  const stages = call.stages && !call.commits;
  // Staging changes no file, so nothing has looked at the ones that it takes.
  if (stages) observe(ledger, { everywhere: true, claims: toolCall.claims });
  const around = surroundingsOf(toolCall, standpoint);
  const harm =
    undoOfPeers(toolCall, standpoint) ??
    harmToPeers(effects, around, {
      adviser: { view, from: toolCall.event.cwd, own: ownWorkIn(around), others: () => around.unsaved(WHOLE_TREE) },
      isSafe: (command) => !harmToPeers(toolCall.analyse?.(command) ?? [], around),
    });
  if (harm) return { ...harm, agent: standpoint.self.id, lead: standpoint.self.lead ?? null };
  const hasOthersWork = (path: string): boolean =>
    around
      .unsaved([{ glob: { base: path, rest: '' }, except: [] }])
      .some(({ changes }) => changes.some((makers) => makers.every(({ is }) => is === 'peer' || is === 'lead')));
  const stale = standpoint.isPlanned ? undefined : staleWrite(ledger, call, hasOthersWork);
  return stale?.kind === 'stale-write'
    ? { ...stale, typed: typedFrom(toolCall.event.cwd, view.root, stale.paths[0]) }
    : stale;
}

/** Keeps in mind that a caller leaves a program running, which a pattern could later hit. */
export function noteBackground({ effects, event: { action } }: ToolCall, { presence, self }: Attendance): void {
  const lingers = effects.some(({ kind }) => kind === 'background') || (action.kind === 'shell' && action.background);
  const ports = unique([...(self.ports ?? []), ...(lingers ? portsUsedBy(effects) : [])]).slice(-16);
  if (lingers && (!self.background || `${ports}` !== `${self.ports ?? []}`))
    presence.save(Object.assign(self, { background: true, ports }));
}
