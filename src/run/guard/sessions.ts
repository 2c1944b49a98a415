import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { statOf } from '../../repo/checkout.ts';
import { append, readLog } from '../../repo/log.ts';
import { harnessProcess, isAlive, type ProcessId } from '../../repo/processes.ts';

interface Entry {
  type: 'came' | 'went';
  session: string;
  harness?: ProcessId;
}

export interface Presence {
  id: string;
  lastSeen: number;
}

// Per checkout: a log whose order says who came first, and a file per session whose time is its last sign of life.
const dirFor = (gitDir: string): string => `${gitDir}/lint-briefs/sessions`;
const logFor = (gitDir: string): string => `${dirFor(gitDir)}.log`;
const pulseOf = (gitDir: string, session: string): string =>
  `${dirFor(gitDir)}/s-${encodeURIComponent(session.toWellFormed()).slice(0, 200)}`;

function entriesOf(gitDir: string): readonly Entry[] {
  try {
    return readLog<Entry>(logFor(gitDir));
  } catch {
    // Sessions enter themselves again with their next call, so a log that is missing or damaged starts afresh.
    if (statOf(logFor(gitDir))?.size) rmSync(logFor(gitDir), { force: true });
    return [];
  }
}

/** The live sessions of a checkout, the oldest first. Those that have died or gone silent are struck off. */
function liveSessions(gitDir: string, idleMs: number): Presence[] {
  const present = new Map<string, Entry>();
  for (const entry of entriesOf(gitDir)) {
    if (entry.type === 'went') present.delete(entry.session);
    else if (!present.has(entry.session)) present.set(entry.session, entry);
  }
  return [...present.values()].flatMap(({ session, harness }) => {
    const lastSeen = Number(statOf(pulseOf(gitDir, session))?.mtimeMs ?? 0);
    if (Date.now() - lastSeen < idleMs && !(harness && isAlive(harness) === false)) return { id: session, lastSeen };
    append(logFor(gitDir), [{ type: 'went', session }], { create: true });
    rmSync(pulseOf(gitDir, session), { force: true });
    return [];
  });
}

/** Notes a session's sign of life in a checkout, and returns the live sessions there, the oldest first. */
export function attend(gitDir: string, session: string, idleMs: number, home?: string): Presence[] {
  const live = liveSessions(gitDir, idleMs);
  const pulse = pulseOf(gitDir, session);
  if (live.some(({ id }) => id === session)) {
    utimesSync(pulse, new Date(), new Date());
    return live;
  }
  mkdirSync(dirFor(gitDir), { recursive: true });
  writeFileSync(pulse, '');
  // Its end is announced only in its own directory, which therefore keeps a list of the others.
  if (home && home !== gitDir) appendFileSync(pulseOf(home, session), `${gitDir}\n`);
  append(logFor(gitDir), [{ type: 'came', session, harness: harnessProcess() }], { create: true });
  return liveSessions(gitDir, idleMs);
}

export function leave(gitDir: string, session: string, idleMs: number): void {
  const pulse = pulseOf(gitDir, session);
  if (!statOf(pulse)) return;
  const elsewhere = readFileSync(pulse, 'utf8').split('\n').filter(Boolean);
  rmSync(pulse, { force: true });
  if (!liveSessions(gitDir, idleMs).length) rmSync(logFor(gitDir), { force: true });
  for (const other of elsewhere) leave(other, session, idleMs);
}
