// Whether taking a writer's lines away was meant, and if not, how sure the loss is.

import type { Severity } from '../base/finding.ts';
import { isLeftover } from '../base/paths.ts';
import { ANONYMOUS } from './entries.ts';
import type { Fate } from './fates.ts';
import type { Roles } from './roles.ts';
import type { FileHistory, State } from './states.ts';
import { isMending, OUTSIDER, type Roster, type Writer } from './writers.ts';

export type Damage = Fate | 'deleted' | 'overwritten';

/** `dropped` is a writer's own doing, or the lead's tidying up, as far as anything shows. It is no finding, and can be recovered. */
export type Verdict = Severity | 'dropped';

/** One step of a file's history, as it bears on one earlier writer. */
export interface Case {
  history: FileHistory;
  work: State;
  erasure: State;
  damage: Damage;
  /** The file as a whole is gone, replaced, or back to an earlier state. */
  wholesale: boolean;
  /** The file was made after the ledger began. */
  isNew: boolean;
  /** It has too few lines for a rewrite to differ from an edit. */
  isTiny: boolean;
}

/**
 * Who took the lines away. A `blind` write or restore is shown not to have looked at them. A `stranger` worked beside
 * their writer, and a `successor` has the file after it. `either` may be the writer or another.
 */
type Eraser = 'blind' | 'stranger' | 'outsider' | 'successor' | 'either';

const [E, W, _] = ['error', 'warning', undefined] as const;
const ERASERS: Eraser[] = ['blind', 'stranger', 'outsider', 'successor', 'either'];
const SEVERITIES: Record<Damage, (Severity | undefined)[]> = {
  reverted: [E, E, E, E, W],
  deleted: [E, E, E, E, W],
  overwritten: [E, E, E, W, W],
  supplanted: [E, E, W, W, W],
  lookalike: [E, W, W, _, W],
  overrun: [E, E, _, _, _],
  edited: [E, W, _, _, _],
  reworded: [E, W, _, _, W],
  tuned: [E, _, _, _, _],
  kept: [_, _, _, _, _],
};

/** A command that names a file does not explain what is in it now, if that is a ruin and another could have written it. */
export function erasingWriter({ writer, mode }: State, wholesale: boolean): Writer {
  const { how, rivals, candidates, during, proven } = writer;
  if (!wholesale || !mode || !rivals.length || (how !== 'rewrite' && how !== 'replace')) return writer;
  return {
    ...writer,
    how: undefined,
    proven: undefined,
    candidates: [...new Set([...candidates, ...rivals])],
    during: proven ? [proven, ...during.filter((agent) => agent !== proven)] : during,
  };
}

/** Who may have written some work. A call gets the credit for a file that is not its own, but a person may be typing. */
function authorsOf({ work: { writer, owners }, isNew }: Case, { lead }: Roles): string[] {
  const { agent, candidates, how } = writer;
  if (!agent) return candidates;
  return how || isNew || !owners || owners.includes(agent) || agent === lead ? [agent] : [agent, OUTSIDER];
}

function isInformed({ history, work, erasure, damage }: Case, { agent, how }: Writer, roles: Roles): boolean {
  if (how === 'edit' || how === 'merge' || isMending(how)) return true;
  if (!agent) return how === 'rewrite';
  const owns = erasure.owners?.includes(agent) ?? true;
  if (how === 'rewrite') return owns || agent === roles.lead;
  if (damage === 'deleted' && roles.deletes(agent, history.path)) return true;
  const removesOwnFile = how === 'replace' && damage === 'deleted' && owns;
  return (
    (how === 'write' || removesOwnFile) &&
    history.reads.some(({ by, position }) => by === agent && position > work.position && position < erasure.position)
  );
}

/** The audit asks for such a change to be undone. */
const isTrespass = ({ history, work: { writer, owners } }: Case, { lead }: Roles): boolean =>
  !!lead && !!(writer.proven ?? writer.during.length) && (owners?.length === 0 || isLeftover(history.path));

/** Whether work has passed to whoever erased it: from its finished subagent, or from a session that has ended. */
function hasPassedTo({ agent, during }: Writer, { work: { writer }, erasure }: Case, roster: Roster): boolean {
  const lead = roster.leadOf(writer.agent);
  const hasLeft = (id: string): boolean => roster.standingOf(id, erasure.position) === 'away';
  if (!lead || !hasLeft(writer.agent as string)) return false;
  return agent === lead || (hasLeft(lead) && (agent ? roster.leadOf(agent) === agent : !during.length));
}

/** While an agent is alone its calls are not seen, so whatever it does to work that is in its charge may be meant. */
function verdictUnwatched(one: Case, eraser: Writer, roster: Roster): Verdict | undefined {
  if (!SEVERITIES[one.damage][ERASERS.indexOf('outsider')]) return undefined;
  const { agent } = one.work.writer;
  const lead = roster.leadOf(agent);
  return lead && lead !== eraser.agent && roster.standingOf(lead, one.erasure.position) !== 'away'
    ? 'warning'
    : 'dropped';
}

/** Undefined if nothing was lost. */
export function verdictOn(one: Case, roster: Roster, roles: Roles): Verdict | undefined {
  const { work, erasure, damage, wholesale, isNew, isTiny } = one;
  const eraser = erasingWriter(erasure, wholesale);
  const { agent, candidates, how, during } = eraser;
  const standing = work.writer.agent && roster.standingOf(work.writer.agent, erasure.position);
  if (standing === 'failed' || isInformed(one, eraser, roles)) return undefined;

  if (erasure.unwatched) return verdictUnwatched(one, eraser, roster);
  const authors = authorsOf(one, roles);
  const overlaps = candidates.includes(ANONYMOUS) || candidates.some((candidate) => authors.includes(candidate));
  const isOwn = authors.length === 1 && candidates.length === 1 && authors[0] === candidates[0] && !!agent;
  // A scratch file that programs make, refresh and remove is nobody's work.
  const isOutput = isNew && !work.writer.how && work.writer.during.length && !work.owners?.length;
  const isScratch = isOutput && damage === 'deleted';
  if (isOutput && !how && /^(?:lookalike|reworded|edited)$/.test(damage)) return undefined;
  const severity = (kind: Eraser): Severity | undefined => SEVERITIES[damage][ERASERS.indexOf(kind)];
  const isShared = work.writer.candidates.length > 1 && !!severity('either');
  // With no call in view, a person or the lead may as well have wiped the file.
  if (isOwn && wholesale && !isNew && !how && !during.length) return severity('either');
  if (isOwn || (overlaps && isScratch)) return wholesale || isShared ? 'dropped' : undefined;

  if (overlaps) {
    // With no call in view, most changes are the writer's next edit.
    const unseen = !how && !during.length && !candidates.includes(ANONYMOUS) && !eraser.rivals.length;
    if (unseen && !wholesale) return undefined;
    return work.position < 0 && wholesale ? severity('outsider') : severity('either');
  }
  // Only a command that names what it does shows that inherited work was meant to go.
  if (hasPassedTo(eraser, one, roster) && how !== 'write') return severity('outsider') && (how ? 'dropped' : 'warning');
  const { proven: author } = work.writer;
  if (
    agent === roles.lead &&
    author &&
    author !== agent &&
    !roster.leadOf(author) &&
    work.owners?.includes(author) === false
  )
    return 'dropped';
  if (isTrespass(one, roles) && !roster.leadOf(work.writer.agent)) {
    // Unless the work is shown to be an agent's, it may be a person's, and only a call that names the file means it.
    if (agent === roles.lead && (work.writer.proven || (how && !eraser.wide))) return 'dropped';
    if (!agent && !during.length && !eraser.rivals.length) return severity('outsider') && 'warning';
  }
  const intrudes =
    how === 'replace' && agent !== roles.lead && erasure.owners?.includes(agent ?? '') === false && !!agent;
  if (how === 'write' || how === 'restore' || intrudes) return severity('blind');
  if (!agent && candidates.includes(OUTSIDER) && !during.length) return severity('outsider');
  const succeeds = !!agent && standing !== 'working' && (agent === roles.lead || !!erasure.owners?.includes(agent));
  if (!succeeds || (damage === 'overrun' && roles.sweeps(agent))) return severity('stranger');
  // Deleting a file may be the successor's task, but a file that was only just made is not meant to go.
  if (damage === 'deleted' && !isNew) return 'warning';
  return damage === 'overwritten' && isTiny && !isNew ? undefined : severity('successor');
}
