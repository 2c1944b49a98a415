import { parseArgs } from 'node:util';
import { COMMANDS, type CommandName, type CommandSpec } from '../base/command-line.ts';
import { errorCode, ToolError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { list } from '../base/words.ts';
import type { GuardMode } from '../harnesses/install/hook-command.ts';

export type Parsed<Name extends CommandName> = ReturnType<
  typeof parseArgs<{ options: (typeof COMMANDS)[Name]['options']; allowPositionals: true }>
>;

export const usageOf = (name: CommandName): string => `lint-briefs ${name} ${COMMANDS[name].operands}`.trimEnd();

export function parseArguments<Name extends CommandName>(name: Name, args: string[]): Parsed<Name> {
  const { options }: CommandSpec = COMMANDS[name];
  try {
    return parseArgs({ args, options, allowPositionals: true }) as Parsed<Name>;
  } catch (error) {
    const known = args.slice(0, args.indexOf('--') >>> 0);
    const unknown =
      errorCode(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' &&
      known
        .map((arg) => /^(-+)([^=]+)/.exec(arg))
        .find((found) => found && !Object.entries(options).some(([key, { short }]) => [key, short].includes(found[2])));
    if (!unknown) throw new ToolError(`${(error as Error).message.split('\n')[0]}`);
    const meant = nearest(unknown[2] ?? '', Object.keys(options));
    throw new ToolError(`there is no option ${unknown[0]} here. ${meant ? `Did you mean --${meant}?` : 'See --help.'}`);
  }
}

/** Returns the operands, if they are as many as the table says. */
export function countedOperands(name: CommandName, operands: string[]): string[] {
  const shown = COMMANDS[name].operands.split(' ').filter(Boolean);
  const [least, most] = [
    shown.filter((word) => word.startsWith('<')).length,
    shown.some((word) => word.includes('…')) ? Infinity : shown.length,
  ];
  if (operands.length < least || operands.length > most) throw new ToolError(`usage: ${usageOf(name)}`);
  return operands;
}

/** One of `choices`; the first if none is given. */
export function choice<const Choice extends string>(
  what: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice {
  const chosen = choices.find((one) => one === (value?.toLowerCase() ?? choices[0]));
  if (chosen) return chosen;
  throw new ToolError(`${what} ${value ? `cannot be "${value}"` : 'is missing'}. Choose ${list(choices, 20, 'or')}.`);
}

export function guardModeOf(values: { 'one-writer'?: boolean; 'runs-only'?: boolean }): GuardMode {
  if (values['one-writer'] && values['runs-only'])
    throw new ToolError('--one-writer and --runs-only contradict each other.');
  return values['one-writer'] ? 'one-writer' : values['runs-only'] ? 'runs-only' : 'default';
}
