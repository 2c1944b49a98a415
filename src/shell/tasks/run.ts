import type { Effect } from '../effects.ts';
import { type Arg, type Invocation, opaque, repoPath, type Shell, spell, subshell, unknown } from '../shell.ts';
import { GAP, plain, type Reader, type Site, type Task, type TaskCall, type Tasks } from './task.ts';

/** About a character of script each. It runs out well before the analyser's steps, which the caller still needs. */
const MOST_COST = 150_000;
const TASK_COST = 50;
const MOST_NESTED = 8;
/** The runner calls that a shell lies in. No script can name this variable. */
const CALLERS = 'task runners';

/** By analysis, each of which has one list of effects. */
const spent = new WeakMap<Effect[], number>();

function siteOf({ env }: Invocation, shell: Shell): Site {
  const { cwd, view, effects, variables } = shell;
  const inherited = [...variables].map(([name, value]): [string, string] => [name, value.map(plain).join(' ')]);
  const own = [...env].map(([name, text]): [string, string] => [name, plain({ text })]);
  function spend(cost: number): void {
    const total = (spent.get(effects) ?? 0) + cost;
    spent.set(effects, total);
    if (total > MOST_COST) throw new RangeError('too many tasks to follow');
  }
  function read(path: string): string | undefined {
    const file = repoPath(path, shell);
    const text = file === undefined ? undefined : view.read(file);
    spend(TASK_COST + (text?.length ?? 0) / 16);
    return text?.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  }
  return { cwd, view, environment: new Map([...inherited, ...own]), read, spend };
}

const hasGap = (path: string | undefined): boolean => path === undefined || /…|\$\(/.test(path);

/** An unknown argument may be `--check` as well as a path, so it puts the whole command in doubt. */
const isDoubtful = (effect: Effect): boolean =>
  hasGap(effect.cwd) || /^\S* .*…/s.test(effect.command) || (effect.kind === 'write' && hasGap(effect.target?.path));

/** Walks one script. The caller did not write it and cannot mend it, so what is unclear is only an unknown program. */
function runScript(script: string, { dir, variables = [] }: Task, call: Invocation, shell: Shell): void {
  const inner: Shell = { ...subshell(shell), cwd: hasGap(dir) ? undefined : dir, pushed: [], functions: new Map() };
  for (const [name, value] of [...call.env, ...variables])
    inner.variables.set(
      name,
      [value].flat().map((text) => ({ text })),
    );
  const known = shell.effects.length;
  let found: Effect[];
  try {
    shell.run(script, inner);
  } finally {
    found = shell.effects.splice(known);
  }
  if (found.some(({ kind }) => kind === 'unparsed')) return void opaque(call, shell);
  for (const effect of found) {
    const { command, cwd } = effect;
    const kept = effect.kind === 'background' || !isDoubtful(effect);
    shell.effects.push(kept ? effect : { kind: 'opaque', command, cwd: hasGap(cwd) ? undefined : cwd });
  }
}

/** Runs the goals and all that they call, each once for the same arguments. */
function runGoals({ goals, find }: Tasks, site: Site, call: Invocation, shell: Shell): void {
  const seen = new Set<string>();
  function run(wanted: TaskCall): void {
    const key = JSON.stringify([wanted.name, wanted.args ?? [], [...(wanted.variables ?? [])]]);
    site.spend(key.length / 16);
    if (seen.has(key)) return;
    seen.add(key);
    site.spend(TASK_COST);
    const task = find(wanted) ?? { steps: [GAP] };
    for (const step of task.steps) {
      if (typeof step !== 'string') run(step);
      else if (step === GAP) opaque(call, shell);
      else {
        site.spend(step.length);
        runScript(step, task, call, shell);
      }
    }
  }
  goals.forEach(run);
}

/** Follows one call of a task runner. */
export function runTasks(reader: Reader, call: Invocation, shell: Shell): Arg[] {
  const callers = shell.variables.get(CALLERS) ?? [];
  const text = `${shell.cwd} ${spell(call.args)}`;
  if (callers.length >= MOST_NESTED || callers.some((caller) => caller.text === text)) return opaque(call, shell);
  const inner = subshell(shell);
  inner.variables.set(CALLERS, [...callers, { text }]);
  const site = siteOf(call, shell);
  try {
    const tasks = reader(call.args.slice(1), site);
    if (!tasks) return opaque(call, shell);
    runGoals(tasks, site, call, inner);
    return unknown();
  } catch (error) {
    // A type error is a fault of ours. Any other is a file that does not parse, or that asks too much.
    if (error instanceof TypeError) throw error;
    return opaque(call, shell);
  }
}
