import { unique } from '../../base/collections.ts';
import { isFileGlob } from '../../base/globs/glob.ts';
import type { Claim, Claimant } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import type { ReadOnlyConflict } from './conflict.ts';
export const isReportFile = (path: string): boolean =>
  /\.(?:md|mdx|txt|rst|adoc|log|csv|sarif)$|(?:report|audit|findings|review|results)[^/]*$/i.test(path) &&
  !/\.[cm]?[jt]sx?$/.test(path);

/** Whether some claims are no more than a read-only agent may have: one report, by name. */
export const isOneReport = (named: readonly string[], patterns: number): boolean =>
  !patterns && named.length < 2 && named.every(isReportFile);

/** In a manifest the claims decide an agent's class. A grant cannot change it. */
export function findReadOnlyConflicts(
  { agents }: Ownership<Claimant>,
  matters: (claim: Claim) => boolean,
): ReadOnlyConflict[] {
  return agents.flatMap((agent) => {
    if (agent.op !== 'read-only' || !agent.writes.some((claim) => claim.via === 'grant' && matters(claim))) return [];
    const named = agent.writes.filter(({ glob }) => isFileGlob(glob)).map(({ glob }) => glob.base);
    return isOneReport(unique(named), agent.writes.length - named.length) ? [] : { kind: 'read-only', agents: [agent] };
  });
}
