// Who is in a clone. Each agent has a file, whose time is its last sign of life, and which moves when it has gone.

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { memoize } from '../../base/collections.ts';
import { errorCode } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { dirOf } from '../../base/paths.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import { KEPT_DAYS } from '../../ledger/series.ts';
import { MARKER_DIR, statOf } from '../../repo/checkout.ts';
import { readJsonFile, writeJsonFile } from '../../repo/json-file.ts';
import { harnessProcess, isAlive, type ProcessId } from '../../repo/processes.ts';
import { PRIVATE_DIR } from '../../repo/write.ts';
import type { Period } from './marker.ts';

/** A session's main thread, or a subagent. */
export interface Attendee {
  /** Readable, and the name of its file. */
  id: string;
  /** The harness's name for the subagent, or else for the session. */
  key: string;
  session: string;
  /** Of a subagent: its lead's id, its type, and what it was started for. */
  lead?: string;
  type?: string;
  task?: string;
  process?: ProcessId;
  /** When it came to each checkout that it has worked in, its own first. */
  checkouts: Record<string, number>;
  /** Its process has had subagents. */
  hasLed?: boolean;
  /** It has left a program running, perhaps on these ports. */
  background?: boolean;
  ports?: string[];
  /** It went without a word: its process died, or it was silent for long. */
  lapsed?: boolean;
  lastSeen: number;
}

const IDLE_MINUTES = 30;
/** A silent agent may only be waiting for the user. For so many idle times it is still expected back. */
const PATIENCE = 8;

export const idleTimeIn = (env: NodeJS.ProcessEnv): number =>
  (Number(env.LINT_BRIEFS_IDLE_MINUTES) || IDLE_MINUTES) * 60_000;

const namesIn = (dir: string): string[] => (existsSync(dir) ? readdirSync(dir).filter((name) => name[0] !== '.') : []);

function idFor(kind: string, key: string): string {
  const slug = kind
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 24)
    .replace(/^-|-$/g, '');
  return `${slug || 'agent'}-${shortHash(key).padStart(7, '0').slice(-5)}`;
}

export const sessionIdOf = (session: string): string => idFor('session', session);

/** The agents of one clone, as they were when this was made or last changed. */
export class Presence {
  readonly dir: string;
  readonly markerDir: string;
  /** Those who have not gone, the silent ones too. */
  present: Attendee[] = [];
  /** Those that this has found to be gone. */
  readonly departed: Attendee[] = [];

  constructor(
    readonly commonDir: string,
    readonly idleMs: number,
  ) {
    this.markerDir = `${commonDir}/${MARKER_DIR}`;
    this.dir = dirOf(this.markerDir);
    this.refresh();
  }

  private read(place: 'present' | 'gone', id: string): Attendee | undefined {
    const file = `${this.dir}/${place}/${id}`;
    const [known, stat] = [readJsonFile<Attendee>(file), statOf(file)];
    return known?.checkouts && stat ? { ...known, lastSeen: Number(stat.mtimeMs) } : undefined;
  }

  refresh(): void {
    this.present = namesIn(`${this.dir}/present`).flatMap((id) => this.read('present', id) ?? []);
    // The hook of an agent that is alone starts no guard, and only touches the file of its process.
    const alone = this.period()?.solo?.id;
    const solo = this.present.find(({ id }) => id === alone);
    const pulse = solo && statOf(`${this.markerDir}/${solo.process?.pid}`);
    if (solo && pulse) solo.lastSeen = Math.max(solo.lastSeen, Number(pulse.mtimeMs));
  }

  period = (): Period | undefined => readJsonFile(`${this.dir}/period.json`);

  private readonly isRunning = memoize((process: string): boolean => isAlive(JSON.parse(process)) !== false);

  private isDead = ({ process }: Attendee): boolean => !!process && !this.isRunning(JSON.stringify(process));

  isLive = (agent: Attendee): boolean => Date.now() - agent.lastSeen < this.idleMs && !this.isDead(agent);

  live = (): Attendee[] => this.present.filter(this.isLive);

  isKeyLive = (key: string | undefined): boolean => this.live().some((agent) => agent.key === key);

  known = (id: string): Attendee | undefined =>
    this.present.find((agent) => agent.id === id) ?? (/^[\w-]+$/.test(id) ? this.read('gone', id) : undefined);

  gone = (): Attendee[] => namesIn(`${this.dir}/gone`).flatMap((id) => this.read('gone', id) ?? []);

  save(agent: Attendee): void {
    const { lastSeen: _, ...record } = agent;
    mkdirSync(dirOf(this.dir), { recursive: true });
    mkdirSync(`${this.dir}/present`, { recursive: true, mode: PRIVATE_DIR });
    writeJsonFile(`${this.dir}/present/${agent.id}`, record);
    this.present = [...this.present.filter(({ id }) => id !== agent.id), agent];
  }

  private signOfLife(agent: Omit<Attendee, 'checkouts' | 'lastSeen'>, root: string): Attendee {
    const now = Date.now();
    const known = this.present.find(({ key }) => key === agent.key);
    if (known && !this.isDead(known)) {
      // One that was silent has lost its place in the queue.
      const wasLive = this.isLive(known);
      known.lastSeen = now;
      if (wasLive) utimesSync(`${this.dir}/present/${known.id}`, now / 1000, now / 1000);
      else
        this.save(
          Object.assign(known, {
            checkouts: Object.fromEntries(Object.keys(known.checkouts).map((dir) => [dir, now])),
          }),
        );
      return known;
    }
    const fresh = {
      ...this.known(agent.id),
      ...agent,
      lapsed: undefined,
      process: harnessProcess(),
      checkouts: { [root]: now },
      lastSeen: now,
    };
    this.save(fresh);
    rmSync(`${this.dir}/gone/${agent.id}`, { force: true });
    return fresh;
  }

  /** Notes a sign of life of an event's caller, which for a subagent is one of its lead too. `home` is where the session started. */
  attend({ session, subagent, agentType: type }: ToolEvent, home: string, here: string): Attendee {
    const lead = this.signOfLife({ id: sessionIdOf(session), key: session, session }, home);
    if (subagent && !lead.hasLed) this.save(Object.assign(lead, { hasLed: true }));
    return subagent
      ? this.signOfLife({ id: idFor(type ?? '', subagent), key: subagent, session, lead: lead.id, type }, here)
      : lead;
  }

  /** Notes that an agent works in a checkout. */
  visit(agent: Attendee, root: string): void {
    if (!Object.hasOwn(agent.checkouts, root))
      this.save(Object.assign(agent, { checkouts: { ...agent.checkouts, [root]: Date.now() } }));
  }

  /** A session takes its subagents with it. */
  leave(key: string, lapsed = false): void {
    for (const agent of this.present.filter((one) => one.key === key || one.session === key)) {
      const [from, to] = [`${this.dir}/present/${agent.id}`, `${this.dir}/gone/${agent.id}`];
      if (lapsed) this.save(Object.assign(agent, { lapsed }));
      this.present = this.present.filter(({ id }) => id !== agent.id);
      try {
        mkdirSync(dirOf(to), { recursive: true, mode: PRIVATE_DIR });
        renameSync(from, to);
        if (lapsed) utimesSync(to, agent.lastSeen / 1000, agent.lastSeen / 1000);
        this.departed.push(agent);
      } catch (error) {
        // Another hook was faster.
        if (errorCode(error) !== 'ENOENT') throw error;
      }
    }
  }

  /** Strikes off those who have died, or have been silent for too long to be expected back. */
  sweep(): void {
    for (const agent of this.present)
      if (this.isDead(agent) || Date.now() - agent.lastSeen > this.idleMs * PATIENCE) this.leave(agent.key, true);
  }

  /** Forgets those who went longer ago than any ledger is kept. */
  prune(): void {
    const isOld = (file: string): boolean => Date.now() - Number(statOf(file)?.mtimeMs) > KEPT_DAYS * 86_400_000;
    for (const place of ['present', 'gone'])
      for (const file of namesIn(`${this.dir}/${place}`)
        .map((id) => `${this.dir}/${place}/${id}`)
        .filter(isOld))
        rmSync(file, { force: true });
  }

  /** Who answers for an agent's unsaved work now: itself, or for a subagent that is no longer live, its lead. */
  holderOf(author: string): Attendee | undefined {
    const agent = this.known(author);
    const isHere = (one: Attendee | undefined): boolean => !!one && this.present.includes(one) && this.isLive(one);
    return [agent, agent?.lead ? this.known(agent.lead) : undefined].find(isHere);
  }
}
