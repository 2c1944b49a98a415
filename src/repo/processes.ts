import { readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from '../base/errors.ts';

/** A process, told apart from a later one with its number and from one in another sandbox. */
export interface ProcessId {
  pid: number;
  started?: string;
  namespace?: string;
}

const ON_LINUX = process.platform === 'linux';
const namespace = (): string | undefined => (ON_LINUX ? attempt(() => readlinkSync('/proc/self/ns/pid')) : undefined);

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The fields of proc_pid_stat(5) that we need. */
function linuxStatus(pid: number): { name: string; state?: string; parent: number; started?: string } | undefined {
  const text = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!text) return undefined;
  const close = text.lastIndexOf(')');
  const fields = text.slice(close + 2).split(' ');
  return {
    name: text.slice(text.indexOf('(') + 1, close),
    state: fields[0],
    parent: Number(fields[1]),
    started: fields[19],
  };
}

function psStatus(pid: number): { name: string; parent: number } | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const listed = /(\d+) (.+)/.exec(
    spawnSync('ps', ['-o', 'ppid=,comm=', '-p', String(pid)], { encoding: 'utf8' }).stdout ?? '',
  );
  return listed ? { parent: Number(listed[1]), name: listed[2] as string } : undefined;
}

export const identify = (pid: number): ProcessId => ({
  pid,
  started: linuxStatus(pid)?.started,
  namespace: namespace(),
});

/** Undefined for a process in another sandbox, which cannot be seen from here. */
export function isAlive(id: ProcessId): boolean | undefined {
  if (id.namespace !== namespace()) return undefined;
  if (id.started) {
    const status = linuxStatus(id.pid);
    return status?.started === id.started && status.state !== 'Z';
  }
  try {
    return process.kill(id.pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** The harness that started this hook: the nearest ancestor that is no shell. */
export function harnessProcess(): ProcessId | undefined {
  for (let pid = process.ppid; pid > 0; ) {
    const status = ON_LINUX ? linuxStatus(pid) : psStatus(pid);
    if (!status) return undefined;
    if (!/(?:^|[/-])(?:(?:ba|da|z|k|fi|a|pw)?sh|env|timeout|npx|npm exec.*)$/.test(status.name)) return identify(pid);
    pid = status.parent;
  }
  return undefined;
}
