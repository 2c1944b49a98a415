import { setTimeout as pause } from 'node:timers/promises';
import { ToolError } from '../base/errors.ts';
import { append, Log } from './log.ts';
import { identify, isAlive, type ProcessId } from './processes.ts';

interface Ticket {
  type: 'take' | 'leave';
  name: string;
  id: string;
  holder: ProcessId;
  at: number;
}

const PATIENCE_MS = 120_000;
/** How long a holder that cannot be seen is believed to live: at short work, and at gates or `setup`. */
const UNSEEN_MS = { short: 60_000, long: 30 * 60_000 };

/** Node has no flock. Takers queue in a log instead, and the first that is still alive holds the lock. */
function queue(dir: string, name: string, unseenMs: number): { isFirst(): boolean; leave(): void } {
  const file = `${dir}/locks.log`;
  const log = new Log<Ticket>(file);
  const mine = { name, id: `${process.pid}.${Math.random()}`, holder: identify(process.pid), at: Date.now() };
  append(file, [{ type: 'take', ...mine }], { create: true });
  return {
    isFirst() {
      const tickets = log
        .refresh()
        .all()
        .filter((ticket) => ticket.name === name);
      const left = new Set(tickets.filter(({ type }) => type === 'leave').map(({ id }) => id));
      const first = tickets.find(
        ({ id, holder, at }) => !left.has(id) && (isAlive(holder) ?? Date.now() - at < unseenMs),
      );
      return first?.id === mine.id;
    },
    leave() {
      try {
        append(file, [{ type: 'leave', name, id: mine.id }]);
      } catch {
        // The run has ended or the disk is full; the lock goes with this process.
      }
    },
  };
}

/** Does `work` while no other process that takes this lock does. */
export async function withLock<T>(dir: string, name: string, work: () => T | Promise<T>): Promise<T> {
  const place = queue(dir, name, UNSEEN_MS.short);
  try {
    for (const began = Date.now(); !place.isFirst(); await pause(15)) {
      if (Date.now() - began > PATIENCE_MS)
        throw new ToolError('another lint-briefs command is still changing the run. Try again.');
    }
    return await work();
  } finally {
    place.leave();
  }
}

/** For long work that nobody should wait for: undefined if another process is at it. */
export async function unlessLocked<T>(dir: string, name: string, work: () => Promise<T>): Promise<T | undefined> {
  const place = queue(dir, name, UNSEEN_MS.long);
  try {
    return place.isFirst() ? await work() : undefined;
  } finally {
    place.leave();
  }
}
