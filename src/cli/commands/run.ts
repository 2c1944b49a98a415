import { COMMANDS, type CommandName } from '../../base/command-line.ts';
import { ToolError } from '../../base/errors.ts';
import { nearest } from '../../base/nearest.ts';
import { list } from '../../base/words.ts';
import type { RunResult } from '../../run/outcomes/result.ts';
import { choice, countedOperands, type Parsed, parseArguments } from '../arguments.ts';
import { note, print, printJson, say } from '../output.ts';
import { secondsToWait } from '../waiting.ts';

const options = { progress: note };

type Values = Parsed<'run done'>['values'] & Parsed<'run show'>['values'] & Parsed<'run grant'>['values'];

/** The verbs whose result is a list of outcomes. */
const VERBS: Partial<Record<CommandName, (operands: string[], values: Values) => Promise<RunResult | Buffer>>> = {
  'run join': async ([id = '']) => (await import('../../run/verbs/join.ts')).join(id),
  'run brief': async ([id = '', plan]) =>
    Buffer.from((await import('../../run/verbs/brief.ts')).readBrief(id, { plan })),
  'run grant': async ([id = '', ...paths], values) =>
    (await import('../../run/verbs/grant.ts')).grant(id, paths, { wait: secondsToWait(values) }),
  'run release': async ([id = '', ...paths]) => (await import('../../run/verbs/release.ts')).release(id, paths),
  async 'run show'([id = '', path = ''], { restore }) {
    const { restoreBaseline, showBaseline } = await import('../../run/verbs/show.ts');
    return restore ? restoreBaseline(id, path) : showBaseline(id, path);
  },
  'run done': async ([id = ''], values) =>
    (await import('../../run/verbs/done.ts')).finishTurn(id, { ...options, ...values }),
  'run reopen': async ([id = '']) => (await import('../../run/verbs/reopen.ts')).reopen(id, options),
  'run recover': async (paths) => (await import('../../run/verbs/recover.ts')).recover(paths),
  'run integrate': async (ids) => (await import('../../run/verbs/integrate.ts')).integrate(ids, options),
  'run end': async ([plan]) => (await import('../../run/verbs/end.ts')).endRun({ plan }),
};

function noSuchVerb(word = ''): ToolError {
  const verbs = Object.keys(COMMANDS).flatMap((name) => /^run (.+)/.exec(name)?.[1] ?? []);
  const meant = nearest(word, verbs);
  return new ToolError(
    `${word ? `there is no verb "${word}"` : 'a verb is missing'}. ${meant ? `Did you mean ${meant}?` : `Choose ${list(verbs, 20, 'or')}.`}`,
  );
}

export async function run(args: string[], name: CommandName): Promise<number> {
  const verb = VERBS[name];
  if (!verb) throw noSuchVerb(args[0]);
  const { values, positionals } = parseArguments(name, args) as { values: Values; positionals: string[] };
  const format = choice('--format', values.format, ['text', 'json']);
  // `--changed a b` names two files.
  values.changed?.push(...positionals.splice(1));
  const result = await verb(countedOperands(name, positionals), values);
  if (Buffer.isBuffer(result)) print(result);
  else if (format === 'json') printJson(result);
  else say(...result.lines);
  return Number('ok' in result && !result.ok);
}
