import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describeError } from '../base/errors.ts';
import type { ShellFailure } from '../base/shell-failure.ts';
import { childEnv } from './git.ts';

/** Tells a person what a long step is doing. */
export type Progress = (line: string) => void;

const TAIL_LINES = 12;

/** Runs one of the manifest's own commands: a gate, or a step of `setup`. */
export function runShell(
  command: string,
  cwd: string,
  log: string,
  env: Record<string, string> = {},
): ShellFailure | undefined {
  mkdirSync(dirname(log), { recursive: true });
  // A file, since a pipe would stay open for as long as any server that the command leaves running.
  const output = openSync(log, 'w');
  const { status, signal, error } = spawnSync('sh', ['-c', command], {
    cwd,
    env: { ...childEnv(), ...env },
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  if (status === 0) return undefined;
  const how = error
    ? `could not start: ${describeError(error)}`
    : signal
      ? `was ended by ${signal}`
      : `exited ${status}`;
  const tail = stripVTControlCharacters(readFileSync(log).subarray(-2000).toString()).replaceAll('\r', '').trimEnd();
  return { command, how, tail: tail.split('\n').slice(-TAIL_LINES).join('\n'), log };
}
