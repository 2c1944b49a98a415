// The calls that are open, a file each, so that a hook finds them without reading the log.

import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import type { PathSet } from '../base/globs/glob.ts';
import { shortHash } from '../base/hash.ts';
import type { Replacement } from '../base/replacement.ts';
import { readJsonFile } from '../repo/json-file.ts';
import { PRIVATE_FILE } from '../repo/write.ts';
import { ANONYMOUS, enter, type Ledger } from './entries.ts';

/** What a call is understood to do to some files. */
export interface Intent {
  files: PathSet[];
  does: 'edit' | 'write' | 'rewrite' | 'append' | 'replace' | 'delete' | 'restore' | 'check-out';
  /** It leaves untracked files alone. */
  sparesNew?: boolean;
  /** What a file tool says that it will write. A command's text is never kept: it may hold credentials. */
  replacements?: Replacement[];
  /** Of a whole file only a digest, since that may be one that git ignores. */
  digest?: string;
}

export interface Call {
  id: string;
  agent: string;
  began: number;
  intents: Intent[];
  /** It runs a program that may write anything. */
  opaque?: boolean;
  /** It leaves such a program running. */
  lingers?: boolean;
  commits?: boolean;
  /** It changes git's index. */
  stages?: boolean;
  /** Its commit takes whatever is in the index. */
  commitsIndex?: boolean;
}

/** A refusal by the user or by another hook ends a call without any event. Harnesses stop a command sooner than this. */
const LONGEST_CALL_MS = 15 * 60_000;
/** Calls that one agent makes side by side begin within this time. After it, a new call shows that the last is over. */
const SAME_BATCH_MS = 2000;

const fileOf = ({ dir }: Pick<Ledger, 'dir'>, id: string): string => `${dir}/calls/${id}`;
const LINGERING = 'lingering';

export const mayWrite = ({ intents, opaque, commits, stages }: Call): boolean =>
  !!(intents.length || opaque || commits || stages);

/** Undefined if it has just ended, or is only half written. */
export const openCall = (ledger: Pick<Ledger, 'dir'>, id: string): Call | undefined => readJsonFile(fileOf(ledger, id));

export interface Activity {
  calls: Call[];
  /** Some call has left a program running. No event says when that ends. */
  lingering: boolean;
}

export function activityIn(ledger: Pick<Ledger, 'dir'>): Activity {
  const names = readdirSync(`${ledger.dir}/calls`);
  const calls = names.flatMap((id) => {
    const call = id === LINGERING ? undefined : openCall(ledger, id);
    if (!call || Date.now() - call.began < LONGEST_CALL_MS) return call ?? [];
    rmSync(fileOf(ledger, id), { force: true });
    return [];
  });
  return { calls, lingering: names.includes(LINGERING) };
}

export function forgetCalls(ledger: Pick<Ledger, 'dir'>, isOver: (call: Call) => boolean): void {
  for (const call of activityIn(ledger).calls.filter(isOver)) rmSync(fileOf(ledger, call.id), { force: true });
}

/** Forgets the calls that an agent must have finished, as it is making another. */
export function forgetEarlierCalls(ledger: Ledger, { id, agent, began }: Call): void {
  rmSync(fileOf(ledger, id), { force: true });
  if (agent !== ANONYMOUS) forgetCalls(ledger, (call) => call.agent === agent && began - call.began > SAME_BATCH_MS);
}

export function beginCall(ledger: Ledger, call: Call): void {
  writeFileSync(fileOf(ledger, call.id), JSON.stringify(call), { mode: PRIVATE_FILE });
}

export const forgetCall = (ledger: Ledger, { id }: Call): void => rmSync(fileOf(ledger, id), { force: true });

export function endCall(ledger: Ledger, call: Call): void {
  const { id, agent, began } = call;
  if (mayWrite(call)) enter(ledger, [{ type: 'call', agent, call: id, began, ended: Date.now() }]);
  if (call.lingers) writeFileSync(fileOf(ledger, LINGERING), '', { mode: PRIVATE_FILE });
  rmSync(fileOf(ledger, id), { force: true });
}

/** File tools write the line ends, and the end of the text, that they please. */
export function digestOf(bytes: Buffer): string {
  const text = bytes.toString('latin1').replaceAll('\r\n', '\n').trimEnd();
  return `${text.length}-${shortHash(text)}`;
}
