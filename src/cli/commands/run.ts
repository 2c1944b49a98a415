import { ToolError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { list } from '../../base/words.ts';
import type { RunResult } from '../../run/result.ts';
import { choice, parseArguments } from '../arguments.ts';
import { note, print, printJson, say, terminalStyle } from '../output.ts';

type Verb = (args: string[]) => Promise<RunResult | number>;

const options = { progress: note };
const WAIT_SECONDS = 600;

/** The operands of a verb that has no options. */
function operands(args: string[], usage: string, least: number, most = least): string[] {
  const { positionals } = parseArguments(args, {});
  if (positionals.length < least || positionals.length > most) throw new ToolError(`usage: lint-briefs run ${usage}`);
  return positionals;
}

const status: Verb = async (args) => {
  const { values } = parseArguments(args, {
    format: { type: 'string' },
    wait: { type: 'boolean' },
    timeout: { type: 'string' },
  });
  const format = choice('--format', values.format, ['text', 'json']);
  const seconds = Number(values.timeout?.replace(/s$/, '') ?? WAIT_SECONDS);
  if (!(seconds >= 0)) throw new ToolError(`--timeout takes a number of seconds, not "${values.timeout}".`);
  const result = await (await import('../../run/verbs/status.ts')).runStatus({
    ...options,
    wait: values.wait ? seconds : 0,
  });
  if (format === 'json') printJson(result);
  else print((await import('../../report/status-text.ts')).formatStatus(result, Date.now(), terminalStyle()));
  return 0;
};

const done: Verb = async (args) => {
  // A bare --changed says that nothing was changed.
  const filled = args.flatMap((arg, n) =>
    arg === '--changed' && (args[n + 1] ?? '--').startsWith('--') ? '--changed=' : arg,
  );
  const { values, positionals } = parseArguments(filled, {
    changed: { type: 'string', multiple: true },
    note: { type: 'string' },
    force: { type: 'boolean' },
    failed: { type: 'boolean' },
  });
  const [id = '', ...more] = positionals;
  if (more.length && !values.changed)
    throw new ToolError('usage: lint-briefs run done <id> [--changed <path…>] [--note <text>]');
  return (await import('../../run/verbs/done.ts')).finishTurn(id, {
    ...options,
    ...values,
    changed: values.changed && [...values.changed, ...more],
  });
};

const VERBS: Record<string, Verb> = {
  start: async (args) => (await import('./run-start.ts')).run(args),
  audit: async (args) => (await import('./run-audit.ts')).run(args),
  status,
  done,
  async join(args) {
    const [id = ''] = operands(args, 'join <id>', 1);
    return (await import('../../run/verbs/join.ts')).join(id);
  },
  async show(args) {
    const [id = '', path = ''] = operands(
      args.filter((arg) => arg !== '--restore'),
      'show <id> <path> [--restore]',
      2,
    );
    const { restoreBaseline, showBaseline } = await import('../../run/verbs/show.ts');
    if (args.includes('--restore')) return restoreBaseline(id, path);
    print(showBaseline(id, path));
    return 0;
  },
  async grant(args) {
    const [id = '', ...paths] = operands(args, 'grant <id> <path…>', 2, Infinity);
    return (await import('../../run/verbs/grant.ts')).grant(id, paths);
  },
  async reopen(args) {
    const [id = ''] = operands(args, 'reopen <id>', 1);
    return (await import('../../run/verbs/reopen.ts')).reopen(id, options);
  },
  recover: async (args) =>
    (await import('../../run/verbs/recover.ts')).recover(operands(args, 'recover <path…>', 1, Infinity)),
  integrate: async (args) =>
    (await import('../../run/verbs/integrate.ts')).integrate(operands(args, 'integrate [id…]', 0, Infinity), options),
  async end(args) {
    operands(args, 'end', 0);
    return (await import('../../run/verbs/end.ts')).endRun();
  },
};

export async function run([name = '', ...args]: string[]): Promise<number> {
  const verb = Object.hasOwn(VERBS, name) ? VERBS[name] : undefined;
  if (!verb) {
    const meant = nearest(name, Object.keys(VERBS));
    throw new ToolError(
      `${name ? `there is no verb "${name}"` : 'a verb is missing'}. ${meant ? `Did you mean ${meant}?` : `Choose ${list(Object.keys(VERBS), 20, 'or')}.`}`,
    );
  }
  const result = await verb(args);
  if (typeof result === 'number') return result;
  say(...result.lines);
  return Number(!result.ok);
}
