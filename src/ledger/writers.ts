// Who made each change, worked out from what was open when it was seen and from all that the log says later.

import { addTo, once, partitionPoint, unique } from '../base/collections.ts';
import { ANONYMOUS, type CallRef, type Credit, type Entry, type Method } from './entries.ts';

/** Stands for a person, or for a program that no call started. It is no valid id. */
export const OUTSIDER = '(outside)';

export interface Writer {
  /** Who is credited with the work. That is no ground for blame. */
  agent?: string;
  /** Everyone who may have done it. */
  candidates: string[];
  /** Set if a call explains the change. */
  how?: Method;
  wide?: boolean;
  /** The agent whose call that is. Only it may be blamed. */
  proven?: string;
  /** The agents whose calls were open. */
  during: string[];
  /** The proof is only that a command names the file, and these could have written there too. */
  rivals: string[];
}

export const OUTSIDE: Writer = { candidates: [OUTSIDER], during: [], rivals: [] };

export type Standing = 'working' | 'failed' | 'lapsed' | 'away';

export interface Roster {
  /** `position` is an entry's place in the log. */
  writerOf(credit: Credit & { owners?: string[] }, position: number): Writer;
  standingOf(agent: string, position: number): Standing;
  /** Of an agent that is in no plan: its session's main thread, which may be itself. */
  leadOf(agent: string | undefined): string | undefined;
}

export function rosterOf(entries: readonly Entry[]): Roster {
  const hooked = new Set<string>();
  const ended = new Set<string>();
  const leads = new Map<string | undefined, string>();
  const changes = new Map<string, { position: number; standing: Standing }[]>();
  for (const [position, entry] of entries.entries()) {
    if (entry.type === 'arrived') leads.set(entry.agent, entry.lead ?? entry.agent);
    if (entry.type === 'hooked' || entry.type === 'arrived') hooked.add(entry.agent);
    if (entry.type === 'call') ended.add(entry.call);
    if ((entry.type === 'turn' && !entry.gained) || entry.type === 'arrived')
      addTo(changes, entry.agent, { position, standing: 'working' });
    if (entry.type === 'left')
      addTo(changes, entry.agent, { position, standing: entry.failed ? 'failed' : entry.lapsed ? 'lapsed' : 'away' });
  }
  function standingOf(agent: string, position: number): Standing {
    const own = changes.get(agent) ?? [];
    return own[partitionPoint(own, (change) => change.position < position) - 1]?.standing ?? 'away';
  }
  const unhooked = once(() => (hooked.has(ANONYMOUS) ? [] : [...changes.keys()].filter((agent) => !hooked.has(agent))));
  const hasRun = ({ call }: CallRef): boolean => call === undefined || ended.has(call);

  /** The turn of an agent whose calls reach no hook is like one long call. */
  function outsideCalls(owners: string[], position: number): Writer {
    const working = unhooked().filter((agent) => standingOf(agent, position) === 'working');
    const [agent, rival] = owners.filter((owner) => working.includes(owner));
    if (agent) return { ...OUTSIDE, agent: rival ? undefined : agent, candidates: working };
    return hooked.size ? OUTSIDE : { ...OUTSIDE, candidates: [...working, OUTSIDER] };
  }

  function writerOf({ by, during = [], stray, owners = [] }: Credit & { owners?: string[] }, position: number): Writer {
    const open = by && !hasRun(by) ? [by, ...during] : during;
    const callers = unique(open.map(({ agent }) => agent));
    const named = callers.filter((agent) => agent !== ANONYMOUS);
    const others = [...callers, ...(stray || !open.every(hasRun) ? [OUTSIDER] : [])];
    const soleOwner = owners.length === 1 ? owners[0] : undefined;

    if (by && hasRun(by)) {
      const proven = by.agent === ANONYMOUS ? undefined : by.agent;
      // Where callers cannot be told apart, a file's owner is taken to be the one who edits it.
      const agent = proven ?? (by.how === 'restore' ? undefined : soleOwner);
      return {
        agent,
        candidates: [agent ?? ANONYMOUS],
        how: by.how,
        wide: by.wide,
        proven,
        during: named,
        rivals: others,
      };
    }
    if (!callers.length) return stray ? { ...OUTSIDE, rivals: [OUTSIDER] } : outsideCalls(owners, position);
    const unseen = owners.filter((one) => unhooked().includes(one) && standingOf(one, position) === 'working');
    if (unseen.length)
      return {
        agent: unseen.length > 1 ? undefined : unseen[0],
        candidates: [...unseen, ...others],
        during: named,
        rivals: [],
      };
    const [owner, rival] = callers.includes(ANONYMOUS) ? owners : owners.filter((one) => callers.includes(one));
    const agent = owner && !rival ? owner : callers.length === 1 && open.every(hasRun) ? named[0] : undefined;
    return { agent, candidates: others, during: named, rivals: [] };
  }
  return { writerOf, standingOf, leadOf: (agent) => leads.get(agent) };
}

/** It only takes work out or puts it back on request, and is nobody's work itself. */
export const isMending = (how: Method | undefined): boolean => how === 'undo' || how === 'redo' || how === 'recovery';
