import { type ParseArgsConfig, parseArgs } from 'node:util';
import { ToolError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { list } from '../base/words.ts';

type OptionTypes = NonNullable<ParseArgsConfig['options']>;
type Parsed<Options extends OptionTypes> = ReturnType<typeof parseArgs<{ options: Options; allowPositionals: true }>>;

export function parseArguments<const Options extends OptionTypes>(args: string[], options: Options): Parsed<Options> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const unknown = /^Unknown option '(-+)([^']*)'/.exec((error as Error).message);
    if (!unknown) throw new ToolError(`${(error as Error).message.split('\n')[0]}`);
    const meant = nearest(unknown[2] ?? '', Object.keys(options));
    throw new ToolError(
      `there is no option ${unknown[1]}${unknown[2]} here. ${meant ? `Did you mean --${meant}?` : 'See --help.'}`,
    );
  }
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
