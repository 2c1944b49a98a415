import { type ParsedScript, parse } from 'unbash';
import { LIMITS, megabytes } from '../base/limits.ts';
import { forwardSlashes } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import type { RepoView } from '../repo/repo.ts';
import type { Effect } from './effects.ts';
import { execute } from './execute.ts';
import { type Arg, type Shell, subshell, unknown } from './shell.ts';
import { walkStatement } from './statements.ts';
import { commandTable } from './table.ts';
import type { Walker } from './walker.ts';
import { isPowerShell, runPowerShell } from './windows/shells.ts';

export interface Setting {
  view: RepoView;
  /** Absolute. Default: the root. */
  cwd?: string;
  /** Rows from the config. */
  rows?: CommandRow[];
  /** Variables that the caller has been told to set. */
  env?: Record<string, string>;
}

const MOST_STEPS = 100_000;

class TooComplex extends Error {}

/** What shell text would do, worked out without running any of it. */
export function analyse(text: string, { view, cwd = view.root, rows = [], env = {} }: Setting): Effect[] {
  const effects: Effect[] = [];
  const unparsed = (command: string, why: string): number => effects.push({ kind: 'unparsed', command, cwd, why });
  const shell: Shell = {
    cwd,
    view,
    effects,
    table: commandTable(rows),
    home: forwardSlashes(process.env.HOME ?? process.env.USERPROFILE ?? '/home'),
    pushed: [],
    piped: false,
    variables: new Map(Object.entries(env).map(([name, text]) => [name, [{ text }]])),
    functions: new Map(),
    ...interpreter(text, unparsed),
  };
  if (text.length > LIMITS.commandBytes) unparsed(text, `it is over ${megabytes(LIMITS.commandBytes)}`);
  else {
    try {
      const script = text.replaceAll('\r\n', '\n');
      if (isPowerShell(script, shell.table)) runPowerShell(script, shell);
      else shell.run(script, shell);
    } catch (error) {
      if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
      unparsed(text, 'it nests or repeats too much to follow');
    }
  }
  return effects;
}

/** Every way into nested code, under one budget. A substitution that does not parse is reported as all of `text`. */
function interpreter(text: string, unparsed: (command: string, why: string) => void): Pick<Shell, 'run' | 'exec'> {
  const bounded = stepBudget();
  const walker: Walker = {
    walk: (node, shell, stdin) => bounded(() => walkStatement(node, shell, stdin, walker)),
    substituteIn: (shell) => (script) => (script ? walkScript(script, text, subshell(shell), unknown()) : unknown()),
  };
  function walkScript(script: ParsedScript, source: string, shell: Shell, stdin: Arg[]): Arg[] {
    if (script.errors?.[0]) unparsed(source, script.errors[0].message);
    return script.commands.flatMap((statement) => walker.walk(statement, shell, stdin));
  }
  return {
    run: (source, shell, stdin = unknown()) => bounded(() => walkScript(parse(source), source, shell, stdin)),
    exec: (call, shell) => bounded(() => execute(call, shell)),
  };
}

/** Runs steps, and throws `TooComplex` once they are too many or nest too deep. */
function stepBudget(): (step: () => Arg[]) => Arg[] {
  let steps = 0;
  let depth = 0;
  return (step) => {
    if (++steps > MOST_STEPS || ++depth > LIMITS.nesting * 4) throw new TooComplex();
    const output = step();
    depth -= 1;
    return output;
  };
}
