import type { CommandRow } from '../generated/config.ts';
import { RESOURCE_VARIABLES } from '../generated/variables.ts';
import { type Invocation, type Shell, spell } from './shell.ts';

const isPort = (text: string): boolean => /^[1-9]\d{1,4}$/.test(text);

/** Notes the ports, databases and folders that a call's variables or flags say it will use, whatever its program. */
export function noteResources({ args, env }: Invocation, { effects, cwd }: Shell): void {
  const note = (name: string): unknown => effects.push({ kind: 'resource', name, command: spell(args), cwd });
  const flagged = /(?:^| )--port[= ](\d+)/.exec(spell(args.slice(0, 32)))?.[1];
  const port = env.get('PORT') ?? flagged;
  if (port && isPort(port)) note(`port:${port}`);
  for (const [name, value] of env)
    if (RESOURCE_VARIABLES.includes(name) && /^(?:\w+:)?\/[^\0]*$/.test(value))
      note(`${name}:${value.replace(/\/\/[^/]*@/, '//')}`);
}

/** What a row's `uses` comes to. `port:3000` is the default of a server, and `{n}` the first group of its `matching`. */
export function resourceOf({ uses, matching }: CommandRow, { args, env }: Invocation): string | undefined {
  const words = args
    .slice(1)
    .map(({ text }) => text)
    .join(' ');
  if (uses?.startsWith('port:') && (env.has('PORT') || /(?:^| )--port[= ]/.test(words))) return undefined;
  return uses?.replace('{n}', () => new RegExp(matching ?? '', 'i').exec(words)?.[1] ?? '');
}
