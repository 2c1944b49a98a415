import { once } from '../base/collections.ts';
import { anyHolds, type ClaimIndex, indexClaims, type PathSet } from '../base/globs/glob.ts';
import { commonPath } from '../base/globs/intersect.ts';
import { isAbsolute, isWithin } from '../base/paths.ts';
import { type Order, orderAgents } from './order.ts';
import { type Owner, shareTree } from './owner.ts';
/**
 * Who may have which files, and beside whom. A manifest, a grant, a second plan, the guard and the audit all ask here.
 * Before a run, owners have no state, and any two that no order separates may be at work together.
 */
export class Ownership<One extends Owner = Owner> {
  private readonly ordering = once(() => orderAgents(this.agents));
  private readonly byId = once(() => new Map(this.agents.map((agent) => [agent.id, agent])));

  /** `afterwards` are the files that the dispatcher changes once the agents have finished. */
  constructor(
    readonly agents: One[],
    readonly dispatcher: One,
    readonly afterwards: One['writes'],
  ) {}

  get order(): Order {
    return this.ordering();
  }

  owner(id: string): One {
    return this.byId().get(id) ?? this.dispatcher;
  }

  /** Neither is known to start from the other's finished work. */
  unordered(a: Owner, b: Owner): boolean {
    return a.index !== b.index && ((a.state === 'ready' && b.state === 'ready') || this.order.concurrent(a, b));
  }

  /** They may be at work at the same time, now or later. */
  concurrent(a: Owner, b: Owner): boolean {
    return a.state !== 'done' && b.state !== 'done' && this.unordered(a, b);
  }

  /** The agents that may run beside one, and the dispatcher if it writes meanwhile. */
  besides(agent: Owner): One[] {
    return [...this.agents, ...(this.dispatcher.writes.length ? [this.dispatcher] : [])].filter((other) =>
      this.concurrent(agent, other),
    );
  }

  /** It has its tree to itself. A sibling that has finished still counts, as its work lies there uncommitted. */
  isAlone(agent: Owner): boolean {
    const isCompany = (other: Owner): boolean =>
      shareTree(agent, other) && (other.plan === agent.plan || other.state !== 'done') && this.unordered(agent, other);
    return agent.isolation === 'worktree' || (!this.dispatcher.writes.length && !this.agents.some(isCompany));
  }

  /** The agents whose turn it is. */
  atWork(): One[] {
    return this.agents.filter(({ state }) => state === 'ready');
  }

  isDispatchers(path: string): boolean {
    return anyHolds(this.dispatcher.writes, path) || anyHolds(this.afterwards, path);
  }

  /** A path among some claims that is set aside for the dispatcher to change afterwards. */
  reservedAmong(claims: readonly PathSet[]): string | undefined {
    return claims.flatMap((claim) => this.afterwards.flatMap((set) => commonPath(claim, set) ?? []))[0];
  }

  /** Who may change a file of the shared tree now. The dispatcher's files are its own only while no agent has them. */
  writersOf(path: string): string[] {
    const ids = this.agents.flatMap(({ id, state, isolation, writes }) =>
      state === 'ready' && isolation === 'shared' && anyHolds(writes, path) ? id : [],
    );
    return ids.length || !this.isDispatchers(path) ? ids : [this.dispatcher.id];
  }

  /** Those at work who own or read any of some paths. An absolute path is held by the one in whose worktree it lies. */
  holdersOf(paths: readonly string[]): One[] {
    return this.atWork().filter(({ dir, writes, reads }) =>
      paths.some((path) =>
        isAbsolute(path) ? dir && isWithin(dir, path) : anyHolds(writes, path) || anyHolds(reads, path),
      ),
    );
  }

  /** Those who have not finished, and own or read any of some paths; or else the dispatcher. */
  claimantsOf(paths: readonly string[]): string[] {
    const reaches = ({ dir, writes, reads }: Owner): boolean =>
      paths.some((path) => (dir ? isWithin(dir, path) : anyHolds([...writes, ...reads], path)));
    const ids = this.agents.flatMap((agent) => (agent.state !== 'done' && reaches(agent) ? agent.id : []));
    return ids.length ? ids : [this.dispatcher.id];
  }

  /** Returns whether one of some owners has a claim on a path, whoever's turn it is, and whether that claim names it. */
  claimsAmong(chosen: (owner: One) => boolean): ClaimIndex {
    const claims: PathSet[] = [
      ...this.agents.filter(chosen).flatMap(({ writes }) => writes),
      ...(chosen(this.dispatcher) ? [...this.dispatcher.writes, ...this.afterwards] : []),
    ];
    return indexClaims(claims);
  }
}
