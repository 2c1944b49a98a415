// Whose a branch, a worktree or a process is.

import { nameOf } from '../../base/paths.ts';
import type { Head, Ledger } from '../../ledger/entries.ts';
import { type Checkout, checkoutsOf, realPath, requireCheckout, statOf } from '../../repo/checkout.ts';
import { commitOf, currentBranch } from '../../repo/git.ts';
import { type Effect, effectsOf, type Subject } from '../../shell/effects.ts';
import { portsIn } from '../../shell/subjects.ts';
import type { Attendee } from '../agents/presence.ts';
import type { Attendance } from './visit.ts';

/** The checkouts of a clone that a branch or a worktree's name stands for. */
export function checkoutsNamed({ kind, name }: Subject, clone: Checkout): string[] {
  const roots = checkoutsOf(clone).filter((root) => statOf(root));
  if (kind === 'branch') return roots.filter((root) => currentBranch(root) === name);
  // Git also takes the last part of a worktree's path.
  const exact = roots.filter((root) => root === realPath(name));
  return exact.length ? exact : roots.filter((root) => nameOf(root) === nameOf(name));
}

/** `HEAD` is the branch that is checked out where a command runs. */
export const resolved = (subject: Subject, cwd: string | undefined): Subject =>
  subject.kind === 'branch' && /^(?:HEAD|@)$/.test(subject.name) && cwd && statOf(cwd)
    ? { ...subject, name: currentBranch(cwd) ?? '' }
    : subject;

export const portsUsedBy = (effects: readonly Effect[]): string[] =>
  effectsOf(effects, 'resource').flatMap(({ name }) => /^port:(\d+)$/.exec(name)?.[1] ?? []);

/** Whether some words pick only processes on a caller's own ports, or from its own directory. */
export function picksOwn(words: string, ports: readonly string[], dir?: string): boolean {
  const named = portsIn(words);
  return (
    (named.length > 0 && named.every((port) => ports.includes(port))) ||
    (!!dir && !words.includes('|') && `${words}/`.includes(`${dir}/`))
  );
}

/** The live agents besides the caller and its lead. */
export const peersOf = ({ presence, self }: Attendance): Attendee[] =>
  presence.live().filter(({ id }) => id !== self.id && id !== self.lead);

/** The ports on which only the caller has started a program. */
export function ownPorts(effects: readonly Effect[], attendance: Attendance | undefined): string[] {
  const taken = attendance ? peersOf(attendance).flatMap(({ ports = [] }) => ports) : [];
  return [...(attendance?.self.ports ?? []), ...portsUsedBy(effects)].filter((port) => !taken.includes(port));
}

/** The peers that are at work in a branch or a worktree, outside the caller's own checkout. */
export function peersIn(subject: Subject, cwd: string | undefined, root: string, attendance: Attendance): Attendee[] {
  const roots = checkoutsNamed(resolved(subject, cwd), requireCheckout(root)).filter((other) => other !== root);
  return peersOf(attendance).filter(({ checkouts }) => roots.some((other) => Object.hasOwn(checkouts, other)));
}

/** The agent whose call made the commit that a checkout is at, if the ledger shows that. */
export function lastCommitter(ledger: Ledger): string | undefined {
  const head = commitOf(ledger.root, 'HEAD');
  return (ledger.log.refresh().where('type', 'head') as Head[]).find(({ commit }) => commit === head)?.by?.agent;
}
