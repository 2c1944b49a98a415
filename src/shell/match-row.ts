import { hasWildcard } from '../base/globs/glob.ts';
import { dirOf, looksLikeFile } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import { flagValues, hasFlag, type Options, parseOptions, wordsOf } from './options.ts';
import { type Arg, absolute, type Invocation, kindOf, repoPath, type Shell, UNKNOWN } from './shell.ts';
import { settingOf } from './table.ts';
import { asPosix } from './windows/parameters.ts';

/** A command as one row of the table reads it. */
export interface Match {
  row: CommandRow;
  options: Options;
  /** The operands after the subcommand. */
  operands: Arg[];
  /** Those among them that are paths, and the values of its output flags. */
  paths: Arg[];
  cwd: string | undefined;
  /** The flags that take a value. */
  values: string[];
}

const TAKES_A_PATH = /^--(?!no-)[\w-]*(?:config|rc|file|path|dir|directory|location|project|rules?)$/;

function pathsOf(
  row: CommandRow,
  args: Arg[],
  options: Options,
  operands: Arg[],
  place: Pick<Shell, 'cwd' | 'view'>,
): Arg[] {
  const exists = ({ text }: Arg): boolean => hasWildcard(text) || text.startsWith(':') || !!kindOf(text, place);
  // A program that edits files can have flags that no row lists. It does nothing to a file that is not there.
  const isValue = (arg: Arg): boolean => {
    const flag = options.afterFlag.get(arg);
    if (!flag || !(row.does === 'edit' || row.does === 'format') || wordsOf(row.when).includes(flag)) return false;
    return (
      TAKES_A_PATH.test(flag) ||
      !(exists(arg) || arg.text.includes(UNKNOWN) || arg.text.includes('/') || looksLikeFile(arg.text))
    );
  };
  const given = operands.filter(({ text }) => text !== '' && text !== '-');
  const candidates = (row.script === undefined || hasFlag(options, row.script) ? given : given.slice(1)).filter(
    (arg) => !isValue(arg),
  );
  // Git knows a file that has been deleted.
  const isKnown = (arg: Arg): boolean => {
    const path = repoPath(arg.text, place);
    return exists(arg) || (!!path && arg.text !== 'HEAD' && place.view.filesUnder(path).length > 0);
  };
  const chosen = {
    all: () => candidates,
    first: () => candidates.slice(0, 1),
    last: () => candidates.slice(-1),
    existing: () => (options.afterDashes?.length ? options.afterDashes : candidates.filter(exists)),
    'after-revision': () => options.afterDashes ?? candidates.filter((arg, n) => n > 0 || isKnown(arg)),
    'after-output': () => {
      const at = args.findIndex(({ text }) => wordsOf(row.output).includes(text));
      return at < 0 ? [] : candidates.filter((arg) => args.indexOf(arg) > at);
    },
    none: () => [],
  }[row.paths ?? 'all']();
  return [...chosen, ...flagValues(options, row.output).filter(({ text }) => text !== '-')];
}

const lineOf = ({ args }: Invocation): string =>
  args
    .slice(1)
    .map(({ text }) => text)
    .join(' ');

/** The first group of a row's `matching`, wherever that matches. */
export const groupsIn = (matching: string | undefined, call: Invocation): string[] =>
  [...lineOf(call).matchAll(new RegExp(matching ?? '', 'gi'))].flatMap(([, group]) => group ?? []);

function fits({ row, options, operands, paths, cwd }: Match, call: Invocation, shell: Shell): boolean {
  const present = (names: string | undefined): boolean =>
    hasFlag(options, names) || wordsOf(names).some((name) => call.env.has(name) || shell.variables.has(name));
  if ((row.when && !present(row.when)) || present(row.unless)) return false;
  if (row.matching && !new RegExp(row.matching, 'i').test(lineOf(call))) return false;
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
      return operands.some((arg) => arg.selected !== undefined);
    case 'existing':
      return (paths.length ? paths.map(({ text }) => text) : wordsOf(row.otherwise)).some((text) =>
        kindOf(text, { cwd, view: shell.view }),
      );
    default:
      return true;
  }
}

/** A project's file stands for its directory. */
export function directoryOf({ text }: Arg, place: Pick<Shell, 'cwd' | 'view'>): string | undefined {
  return absolute(kindOf(text, place) === 'file' ? dirOf(text) || '.' : text, place.cwd);
}

/** The arguments that a program's rows are tried on. */
function argumentsOf(rows: CommandRow[], call: Invocation): Arg[] {
  const ignores = settingOf(rows, 'ignores');
  const args = call.args.slice(1).filter(({ text }) => !ignores || !new RegExp(ignores).test(text));
  return settingOf(rows, 'style') ? asPosix(args, call.stdin, rows) : args;
}

/** The first row that fits a call. */
export function matchRow(rows: CommandRow[], call: Invocation, shell: Shell): Match | undefined {
  const args = argumentsOf(rows, call);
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
    if (!row.does && !row.reaches && !row.uses && !row.as) continue;

    const cwd = flagValues(options, chdir.join(' ')).reduce(
      (dir, arg) => directoryOf(arg, { cwd: dir, view: shell.view }),
      shell.cwd,
    );
    const operands = options.operands.slice(subcommands.length);
    const match = {
      row,
      options,
      operands,
      paths: pathsOf(row, args, options, operands, { cwd, view: shell.view }),
      cwd,
      values,
    };
    if (fits(match, call, shell)) return match;
  }
  return undefined;
}
