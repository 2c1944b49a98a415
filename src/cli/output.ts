import { fstatSync } from 'node:fs';
import { describeError, errorCode, ToolError } from '../base/errors.ts';
import { visible } from '../base/quote.ts';
import { write as writeAll } from '../repo/descriptors.ts';
import { createStyle, type Style } from '../report/style.ts';

const isTerminal = (descriptor: number): boolean =>
  fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);

function write(descriptor: 1 | 2, content: string | Uint8Array): void {
  // A Windows console needs its text as UTF-16, which only the stream gives it.
  if (process.platform === 'win32' && isTerminal(descriptor))
    (descriptor === 1 ? process.stdout : process.stderr).write(content);
  else writeAll(descriptor, content);
}

export const print = (content: string | Uint8Array): void => write(1, content);

/** Prints lines that may hold the user's text. */
export const say = (...lines: string[]): void => print(lines.map((line) => `${visible(line)}\n`).join(''));

export const printJson = (value: unknown): void => print(`${JSON.stringify(value, null, 2)}\n`);

/** Progress and warnings, which are no part of the result. */
export const note = (line: string): void => write(2, `${visible(line)}\n`);

export function terminalStyle(): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return createStyle(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && isTerminal(1)));
}

/** Reports a failure of the tool, and returns its exit code. */
export function fail(error: unknown): 2 {
  const expected = error instanceof ToolError || errorCode(error);
  note(`lint-briefs: ${expected ? '' : 'internal error: '}${describeError(error)}`);
  if (process.env.LINT_BRIEFS_DEBUG) note(String((error as Error).stack));
  return 2;
}
