import { uniqueBy } from '../../base/collections.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { child } from '../../base/paths.ts';
import type { Repo } from '../../repo/repo.ts';
import { type Claim, type Claimant, isSweep, type SequenceNumber } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { NumberConflict } from './conflict.ts';
/** The number that a migration or decision record starts with, without leading zeros. A date is none. */
export function sequenceNumber(name: string): string | undefined {
  if (/^\d{4}-\d\d-\d\d\D/.test(name)) return undefined;
  return /^(?:v|adr[-_]?|rfc[-_]?)?0*(\d+(?:[._-]\d+)*)(?:[-_]+[^\d\s_-]|\.(?:sql|md)$)/i.exec(name)?.[1];
}

/** Whether a directory numbers its entries: by its name, or because each entry so far has a number of its own. */
export function isSequenceDir(dir: string, entries: readonly string[]): boolean {
  if (/(?:^|\/)(?:migrat\w+|adrs?|decisions?(?:-records)?|rfcs?|versions|drizzle|changesets|evolutions)$/i.test(dir))
    return true;
  const numbers = entries.flatMap((name) => sequenceNumber(name) ?? []);
  return numbers.length * 2 > entries.length && new Set(numbers).size === numbers.length;
}

/** The number that a claim takes, if any. `adds` says that its task adds files, so a whole directory takes the next. */
export function numberTakenBy(claim: Claim, adds: boolean, repo: Repo): SequenceNumber | undefined {
  const segments = claim.files.length ? [] : spellGlob(claim.glob).split('/');
  for (const [n, name] of segments.entries()) {
    const [dir, number] = [segments.slice(0, n).join('/'), sequenceNumber(name)];
    if (number && !repo.kind(child(dir, name)) && isSequenceDir(dir, repo.children(dir)))
      return { dir, number, path: child(dir, name) };
  }
  const dir = claim.glob.base;
  if (!adds || !claim.glob.rest || isSweep(claim) || !isSequenceDir(dir, [])) return undefined;
  const last = repo.children(dir).reduce((most, name) => Math.max(most, Number(sequenceNumber(name)) || 0), 0);
  // Timestamps do not collide.
  return last > 1e7 ? undefined : { dir, number: String(last + 1) };
}

/** A number stays taken when its agent has finished. */
export function findNumberConflicts(
  ownership: Ownership<Claimant>,
  matters: (claim: Claim) => boolean,
): NumberConflict[] {
  const takings = ownership.agents.flatMap((agent) =>
    agent.writes.flatMap((claim) => (claim.takes ? { agent, claim, ...claim.takes } : [])),
  );
  type Taking = (typeof takings)[number];
  // One file named twice is an overlap.
  const clash = (a: Taking, b: Taking): boolean =>
    (matters(a.claim) || matters(b.claim)) && ownership.unordered(a.agent, b.agent) && (!a.path || a.path !== b.path);
  return [...Map.groupBy(takings, ({ dir, number }) => `${dir}/${number}`).values()].flatMap((group) => {
    const rivals = uniqueBy(
      group.filter((a) => group.some((b) => clash(a, b))),
      ({ agent }) => agent,
    );
    const [agents, claims] = [rivals.map(({ agent }) => agent), rivals.map(({ claim }) => claim)];
    return rivals.slice(-1).map(({ dir, number }) => ({ kind: 'number' as const, agents, claims, dir, number }));
  });
}
