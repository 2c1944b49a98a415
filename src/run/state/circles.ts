// Agents that wait for one another, so that none of them can go on.

import { memoize } from '../../base/collections.ts';
import type { Member } from '../../plan/frozen.ts';
import { freePlaces, waitsIn } from './order.ts';
import { atWork, type Run } from './run.ts';
import { openWants } from './wants.ts';

/** One agent's wait for another: for its files, for the end of its turn, or for its place. */
export interface Link {
  agent: string;
  on: string;
  reason: 'files' | 'turn' | 'place';
  /** The files, if releasing them would end the wait. */
  paths: string[];
}

/** Each waits for the next, and the last for the first. */
export type Circle = Link[];

/** Returns what an agent needs before it can finish. Any one link of a need meets it. */
function needsIn(run: Run): (agent: Member) => Link[][] {
  const [wants, awaited] = [openWants(run), waitsIn(run)];
  return memoize((member: Member): Link[][] => {
    const link = (on: string, reason: Link['reason'], paths: string[] = []): Link => ({
      agent: member.id,
      on,
      reason,
      paths,
    });
    const files = wants
      .filter(({ agent }) => agent === member.id)
      .flatMap(({ holders }) => [...holders].map(([id, paths]) => [link(id, 'files', paths)]));
    if (member.turn.state !== 'waiting') return files;
    const seated = freePlaces(run, member) > 0 ? [] : atWork(run).filter(({ plan }) => plan === member.plan);
    return [
      ...files,
      ...awaited(member).map(({ id }) => [link(id, 'turn')]),
      ...(seated.length ? [seated.map(({ id }) => link(id, 'place'))] : []),
    ];
  });
}

/** Returns a look-up of the shortest circle that leads from an agent's refused grant back to it. */
export function circlesIn(run: Run): (id: string) => Circle | undefined {
  if (!run.agents.some(({ turn }) => turn.wants.length)) return () => undefined;
  const needsOf = needsIn(run);
  const stuck = new Map(run.agents.map((agent) => [agent.id, agent]));
  const unmet = (agent: Member): Link[] =>
    needsOf(agent).flatMap((links) => (links.every(({ on }) => stuck.has(on)) ? links : []));
  for (let size = -1; size !== stuck.size; ) {
    size = stuck.size;
    for (const agent of stuck.values()) if (!unmet(agent).length) stuck.delete(agent.id);
  }
  const linksFrom = (id: string): Link[] => {
    const agent = stuck.get(id);
    return agent ? unmet(agent) : [];
  };
  return (id) => {
    const routes = new Map(linksFrom(id).flatMap((link) => (link.reason === 'files' ? [[link.on, [link]]] : [])));
    for (const [at, route] of routes)
      for (const link of linksFrom(at)) if (!routes.has(link.on)) routes.set(link.on, [...route, link]);
    return routes.get(id);
  };
}
