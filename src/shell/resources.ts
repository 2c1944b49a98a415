import type { CommandRow } from '../generated/config.ts';
import { RESOURCE_VARIABLES } from '../generated/variables.ts';
import { groupsIn, type Match } from './match-row.ts';
import { flagValues, parseOptions, wordsOf } from './options.ts';
import { absolute, type Invocation, type Shell, spell } from './shell.ts';
import { programName, settingOf } from './table.ts';

const MOST_ARGS = 32;
const TEMPORARY = /^\/(?:private\/)?(?:tmp|var)\/|^[A-Z]:\/.*\/Temp\//;

const isFlag = (name: string): boolean => name.startsWith('-');

const variableOf = (name: string, { env }: Invocation, { variables }: Shell): string | undefined =>
  env.get(name) ?? variables.get(name)?.[0]?.text;

/** The flags and variables that tell a program its port. */
const portSettings = ({ args }: Invocation, { table }: Shell): string[] =>
  wordsOf(settingOf(table(programName(args[0]?.text ?? '')), 'port') ?? settingOf(table('*'), 'port'));

function addressesGiven({ args, env }: Invocation, settings: string[]): string[] {
  const flags = settings.filter(isFlag);
  // A package manager passes on what follows `--`.
  const words = args.slice(1, MOST_ARGS).filter(({ text }) => text !== '--');
  const flagged = flagValues(parseOptions(words, flags), flags.join(' ')).map(({ text }) => text);
  return flagged.length ? flagged.slice(-1) : settings.flatMap((name) => env.get(name) ?? []);
}

/** Notes the ports, databases and folders that a call's variables or flags say it will use, whatever its program. */
export function noteResources(call: Invocation, shell: Shell): void {
  const note = (name: string): unknown =>
    shell.effects.push({ kind: 'resource', name, command: spell(call.args), cwd: shell.cwd });
  for (const address of addressesGiven(call, portSettings(call, shell))) {
    const port = /(?:^|:)([1-9]\d{1,4})\/?$/.exec(address)?.[1];
    if (port) note(`port:${port}`);
  }
  for (const [name, value] of call.env)
    if (RESOURCE_VARIABLES.includes(name) && /^(?:\w+:)?\/[^\0]*$/.test(value))
      note(`${name}:${value.replace(/\/\/[^/]*@/, '//')}`);
}

/** What a row's `uses` comes to. `port:3000` is the default of a server, and `{n}` the first group of its `matching`. */
export function resourcesOf({ uses, matching }: CommandRow, call: Invocation, shell: Shell): string[] {
  if (!uses) return [];
  if (uses.includes('{n}')) return groupsIn(matching, call).map((group) => uses.replace('{n}', () => group));
  if (!uses.startsWith('port:')) return [uses];
  const settings = portSettings(call, shell);
  if (addressesGiven(call, settings).length) return [];
  const inherited = settings.flatMap((name) => variableOf(name, call, shell) ?? [])[0];
  return inherited === undefined ? [uses] : /^[1-9]\d{1,4}$/.test(inherited) ? [`port:${inherited}`] : [];
}

/** The temporary environment that a call installs into, wherever it is run from. */
export function scratchEnvironment(
  call: Invocation,
  { row, options, paths, cwd }: Match,
  shell: Shell,
): string | undefined {
  const [named] = wordsOf(row.environment).flatMap((name) => {
    if (name === '{path}') return paths[0]?.text ?? [];
    if (isFlag(name)) return flagValues(options, name)[0]?.text ?? [];
    if (name !== '{program}') return variableOf(name, call, shell) ?? [];
    const launch = `${call.prefix}${call.args[0]?.text} `;
    return /([^\s']+)\/(?:bin|Scripts)\/[^\s/]+ (?:-\S+ )*(?:\S+ )?$/.exec(launch)?.[1] ?? [];
  });
  const dir = named && absolute(named, cwd);
  return dir && TEMPORARY.test(dir) ? dir : undefined;
}
