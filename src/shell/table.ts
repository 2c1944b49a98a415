import { memoize } from '../base/collections.ts';
import { COMMAND_ROWS } from '../generated/commands.ts';
import type { CommandRow } from '../generated/config.ts';

/** The rows for a program, in the order in which they are tried. */
export type CommandTable = (program: string) => CommandRow[];

const isFor = (row: CommandRow, program: string): boolean =>
  row.run.includes(program) && (row.run.split(' ', 1)[0] as string).split('|').includes(program);

/** Only the rows of the programs in a command are parsed. */
const builtIn = memoize((program: string): CommandRow[] =>
  COMMAND_ROWS.filter(([programs]) => programs.includes(`|${program}|`)).flatMap(([, rows]) => JSON.parse(rows)),
);

/** What the first row to have a column says, for the columns that hold for a whole program. */
export const settingOf = <Column extends keyof CommandRow>(
  rows: CommandRow[],
  column: Column,
): CommandRow[Column] | undefined => rows.find((row) => row[column] !== undefined)?.[column];

export function commandTable(extra: CommandRow[]): CommandTable {
  const exactly: CommandTable = (program) => [...extra.filter((row) => isFor(row, program)), ...builtIn(program)];
  return (program) => {
    const rows = exactly(program);
    if (rows.length || !/[A-Z]/.test(program)) return rows;
    const folded = exactly(program.toLowerCase());
    return settingOf(folded, 'style') ? folded : [];
  };
}

/** `./node_modules/.bin/eslint`, `@biomejs/biome@2` and `python3.12` as the table names them. */
export const programName = (text: string): string =>
  text
    .replace(/(?<=.)@[^/]*$/, '')
    .replace(/^.*[/\\]/, '')
    .replace(/\.(?:exe|cmd|bat|cjs|phar)$/i, '')
    .replace(/^(python|pip)[\d.]+$/, '$1');
