// Which of a client's hooks judges a call: the resident guard while it lives, and otherwise the first command to ask.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { errorCode } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import type { Payload } from '../../harnesses/harness.ts';
import { eventKeyOf, parsePayload, phaseOf } from '../../harnesses/payload.ts';
import { dialectOf } from '../../harnesses/registry.ts';
import { type Checkout, RESIDENT_DIR, statOf } from '../../repo/checkout.ts';
import { harnessProcess, identify, isAlive, type ProcessId } from '../../repo/processes.ts';
import { writeAtomically } from '../../repo/write.ts';

/** Two hooks of one call start within this time. */
const SAME_CALL_MS = 5000;
const CLAIM = 'judged-';

export class Post {
  private readonly dir: string;
  private readonly file: string;
  private takenAt = 0;
  private hasJudged = false;

  constructor(
    { commonDir }: Checkout,
    private readonly client = String(harnessProcess()?.pid),
  ) {
    this.dir = `${commonDir}/${RESIDENT_DIR}`;
    this.file = `${this.dir}/${client}`;
  }

  /** The shell reads the first line. */
  take(): void {
    if (this.holder(this.file)?.pid === process.pid) return;
    writeAtomically(this.file, `${process.pid}\n${JSON.stringify(identify(process.pid))}\n`);
    this.takenAt = Date.now();
  }

  /** For the resident guard. A client restarts that for a call, which a command hook may have begun to judge meanwhile. */
  isForResident(payload: Payload): boolean {
    if (!this.takenAt || this.hasJudged) return true;
    this.hasJudged = true;
    try {
      return Date.now() - this.takenAt > SAME_CALL_MS || this.claim(payload);
    } catch {
      return true;
    }
  }

  giveUp(): void {
    if (this.holder(this.file)?.pid === process.pid) rmSync(this.file, { force: true });
  }

  private holder(file: string): ProcessId | undefined {
    try {
      return JSON.parse(readFileSync(file, 'utf8').split('\n')[1] ?? '');
    } catch {
      return undefined;
    }
  }

  isTaken(): boolean {
    const holder = this.holder(this.file);
    return !!holder && isAlive(holder) === true;
  }

  /** Whether this is the first hook to get a payload. It also clears what dead processes left, as their ids will come again. */
  claim(payload: Payload): boolean {
    const key = eventKeyOf(payload);
    mkdirSync(this.dir, { recursive: true });
    for (const name of readdirSync(this.dir)) {
      const file = `${this.dir}/${name}`;
      const holder = name.startsWith(CLAIM) ? undefined : this.holder(file);
      const isStale = holder
        ? isAlive(holder) === false || (name === this.client && !isAlive(holder))
        : Date.now() - Number(statOf(file)?.mtimeMs) > SAME_CALL_MS;
      if (isStale) rmSync(file, { force: true });
    }
    try {
      writeFileSync(`${this.dir}/${CLAIM}${shortHash(key)}-${shortHash(key, 2_654_435_761)}`, '', { flag: 'wx' });
      return true;
    } catch (error) {
      return errorCode(error) !== 'EEXIST';
    }
  }
}

/** Whether a command hook is the one to judge a payload. Only a clone that has met the plugin can have two. */
export function isForCommand(checkout: Checkout, payload: string, isPlugin: boolean): boolean {
  if (!isPlugin && !statOf(`${checkout.commonDir}/${RESIDENT_DIR}`)) return true;
  try {
    const post = new Post(checkout);
    const parsed = parsePayload(payload);
    const phase = phaseOf(parsed, dialectOf(parsed));
    return (phase === 'start' || phase === 'end' || !post.isTaken()) && post.claim(parsed);
  } catch {
    // Better twice than not at all.
    return true;
  }
}
