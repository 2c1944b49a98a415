import { hasWildcard } from '../base/globs/glob.ts';
import type { CommandRow } from '../generated/config.ts';
import { flagValues, hasFlag, type Options, parseOptions, wordsOf } from './options.ts';
import { type Arg, absolute, type Invocation, kindOf, type Shell, UNKNOWN } from './shell.ts';

/** A command as one row of the table reads it. */
export interface Match {
  row: CommandRow;
  options: Options;
  /** The operands after the subcommand. */
  operands: Arg[];
  /** Those among them that are paths, and the values of its output flags. */
  paths: Arg[];
  cwd: string | undefined;
}

function pathsOf(row: CommandRow, options: Options, operands: Arg[], place: Pick<Shell, 'cwd' | 'view'>): Arg[] {
  const given = operands.filter(({ text }) => text !== '' && text !== '-');
  const candidates = row.script === undefined || hasFlag(options, row.script) ? given : given.slice(1);
  const exists = ({ text }: Arg): boolean => hasWildcard(text) || text.startsWith(':') || !!kindOf(text, place);
  const chosen = {
    all: () => candidates,
    first: () => candidates.slice(0, 1),
    last: () => candidates.slice(-1),
    existing: () => (options.afterDashes?.length ? options.afterDashes : candidates.filter(exists)),
    none: () => [],
  }[row.paths ?? 'all']();
  return [...chosen, ...flagValues(options, row.output).filter(({ text }) => text !== '-')];
}

function fits({ row, options, operands, paths }: Match, { args, env }: Invocation, shell: Shell): boolean {
  const present = (names: string | undefined): boolean =>
    hasFlag(options, names) || wordsOf(names).some((name) => env.has(name) || shell.variables.has(name));
  if ((row.when && !present(row.when)) || present(row.unless)) return false;
  if (
    row.matching &&
    !new RegExp(row.matching, 'i').test(
      args
        .slice(1)
        .map((arg) => arg.text)
        .join(' '),
    )
  )
    return false;
  switch (row.needs) {
    case 'paths':
      return paths.length > 0;
    case 'revision':
      return operands.some((arg) => !paths.includes(arg) && arg.text !== 'HEAD' && arg.text !== '@');
    case 'operand':
      return operands.length > 0;
    case 'two-operands':
      return operands.length > 1;
    case 'selection':
      return operands.some((arg) => arg.selected);
    default:
      return true;
  }
}

/** The first row that fits a call. */
export function matchRow(rows: CommandRow[], call: Invocation, shell: Shell): Match | undefined {
  const args = call.args.slice(1);
  const texts = new Set(args.map((arg) => arg.text));
  const values: string[] = [];
  const chdir: string[] = [];
  for (const row of rows) {
    const subcommands = wordsOf(row.run)
      .slice(1)
      .map((word) => word.split('|'));
    if (!subcommands.every((choices) => choices.some((choice) => texts.has(choice)))) continue;
    const own = [row.values, row.chdir, row.output].flatMap(wordsOf);
    const most = row.does === 'wrap' ? subcommands.length + (row.skip ?? 0) + 1 : Infinity;
    const options = parseOptions(args, [...values, ...own], most);
    if (!subcommands.every((choices, n) => choices.includes(options.operands[n]?.text ?? UNKNOWN))) continue;
    values.push(...own);
    chdir.push(...wordsOf(row.chdir));
    if (!row.does && !row.reaches && !row.uses) continue;

    const cwd = flagValues(options, chdir.join(' ')).reduce((dir, arg) => absolute(arg.text, dir), shell.cwd);
    const operands = options.operands.slice(subcommands.length);
    const match = { row, options, operands, paths: pathsOf(row, options, operands, { cwd, view: shell.view }), cwd };
    if (fits(match, call, shell)) return match;
  }
  return undefined;
}
