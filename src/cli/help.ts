import { COMMANDS, type CommandName, type CommandSpec } from '../base/command-line.ts';
import { list } from '../base/words.ts';
import { briefTargets, definitionsFor } from '../briefs/definitions.ts';
import { FORMATS } from '../formats/registry.ts';
import type { Harness } from '../harnesses/harness.ts';
import { harnessesWith, INSTALLABLE } from '../harnesses/registry.ts';
import { usageOf } from './arguments.ts';

const withDefault = ([first, ...rest]: string[]): string => list([`${first} (default)`, ...rest], 20, 'or');
const namesWith = (feature: keyof Harness): string[] => harnessesWith(feature).map(({ name }) => name);

const LISTS: Record<string, () => string> = {
  formats: () => FORMATS.map(({ name }) => name).join(', '),
  harnesses: () => INSTALLABLE.map(({ name }) => name).join(', '),
  skills: () => withDefault(namesWith('skill')),
  targets: () => withDefault(briefTargets()),
  dirs: () =>
    list(
      briefTargets().map((target) => definitionsFor(target).dir),
      20,
      'or',
    ),
};

const row = (left: string, right: string): string => `  ${left.padEnd(19)} ${right}`;

/** The commands whose names are `prefix` and one more word. */
const commandsAfter = (prefix: string): string =>
  Object.entries(COMMANDS)
    .filter(([name]) => name.startsWith(prefix) && !name.includes(' ', prefix.length))
    .map(([name, { operands, summary }]) => row(`${name.slice(prefix.length)} ${operands}`, summary))
    .join('\n');

const overview = (): string[] => [
  'lint-briefs: find where parallel coding agents would collide, before they do.',
  'Usage: lint-briefs [command] [options]',
  commandsAfter(''),
  "`lint-briefs <command> --help` gives a command's options.\nExit codes: 0 no errors, 1 findings that are errors, 2 the tool could not do its job.",
];

function describeCommand(name: CommandName): string[] {
  const { summary, about, options }: CommandSpec = COMMANDS[name];
  const verbs = commandsAfter(`${name} `);
  return [
    `Usage: ${usageOf(name)}`,
    about ?? `${summary}.`,
    verbs && `${verbs}\n\n\`lint-briefs ${name} <verb> --help\` gives a verb's options.`,
    Object.entries(options)
      .map(([option, { value, help, short }]) =>
        row(`${short ? `-${short}, ` : ''}--${option}${value ? ` <${value}>` : ''}`, help),
      )
      .join('\n'),
  ];
}

export const helpFor = (name?: CommandName): string =>
  `${(name ? describeCommand(name) : overview()).filter(Boolean).join('\n\n')}\n`.replace(
    /\{(\w+)\}/g,
    (text, key: string) => LISTS[key]?.() ?? text,
  );
