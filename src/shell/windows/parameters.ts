import type { CommandRow } from '../../generated/config.ts';
import { parseOptions, wordsOf } from '../options.ts';
import { type Arg, UNKNOWN } from '../shell.ts';
import { settingOf } from '../table.ts';

const SHORTEST_PREFIX = 3;

const itemsOf = (arg: Arg): Arg[] => arg.text.split(',').flatMap((text) => (text ? { ...arg, text } : []));

/** `-Dest:x`, `/S` and `/s/q` as `--destination=x`, `--s` and `--s --q`. */
function longFlags(arg: Arg, known: string[], slashes: boolean): Arg[] {
  if (slashes && /^(?:\/[a-z]){2,}$/i.test(arg.text))
    return wordsOf(arg.text.toLowerCase().replaceAll('/', ' --')).map((text) => ({ text }));
  const [, name, value] =
    (slashes ? /^(?:-|\/\/?)(-?[a-z]+\+?)(?::(.*))?$/is : /^-([a-z]+)(?::(.*))?$/is).exec(arg.text) ?? [];
  if (!name) return [arg];
  const typed = `--${name.toLowerCase().replace(/^-/, '')}`;
  const isShortened = arg.text.startsWith('-') && name.length >= SHORTEST_PREFIX && !known.includes(typed);
  const flag = (isShortened && known.find((one) => one.startsWith(typed))) || typed;
  return [{ text: value === undefined ? flag : `${flag}=${value}` }];
}

/** The arguments of a cmdlet, or of one of cmd's commands, as long flags and then operands. */
export function asPosix(args: Arg[], input: Arg[], rows: CommandRow[]): Arg[] {
  const positions = wordsOf(settingOf(rows, 'positions')).map((names) => names.split('|'));
  const values = [...positions.flat(), ...rows.flatMap((row) => [row.values, row.output].flatMap(wordsOf))];
  const known = [...values, ...rows.flatMap((row) => [row.when, row.unless].flatMap(wordsOf))];
  const slashes = settingOf(rows, 'style') === 'cmd';
  const { flags, operands: unnamed } = parseOptions(
    args.flatMap((arg) => longFlags(arg, known, slashes)),
    values,
  );
  const named = positions.map((names) => names.flatMap((name) => flags.get(name) ?? []));
  const missing = named.filter((given) => !given.length).length - unnamed.length;
  const isPiped = input.some(({ text, selected }) => text !== UNKNOWN || selected !== undefined);
  if (settingOf(rows, 'piped') && missing > 0 && !named[0]?.length && (isPiped || !unnamed.length)) named[0] = input;
  const operands = [...named.flatMap((given) => (given.length ? given : unnamed.splice(0, 1))), ...unnamed];
  const options = [...flags].flatMap(([flag, given]): Arg[] => {
    if (positions.flat().includes(flag)) return [];
    return given.length
      ? given.flatMap(itemsOf).map((arg) => ({ ...arg, text: `${flag}=${arg.text}` }))
      : [{ text: flag }];
  });
  return [...options, ...operands.flatMap(itemsOf)];
}
