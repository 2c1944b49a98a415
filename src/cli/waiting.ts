import { ToolError } from '../base/errors.ts';

/** A harness moves a command to the background after two minutes. */
const WAIT_SECONDS = 100;

/** What `--wait` and `--timeout` ask for. Undefined without `--wait`. */
export function secondsToWait({ wait, timeout }: { wait?: boolean; timeout?: string }): number | undefined {
  const seconds = Number(timeout?.replace(/s$/, '') ?? WAIT_SECONDS);
  if (!(seconds >= 0)) throw new ToolError(`--timeout takes a number of seconds, not "${timeout}".`);
  return wait ? Math.min(seconds, Number.MAX_SAFE_INTEGER) : undefined;
}
