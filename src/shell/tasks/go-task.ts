import { memoize } from '../../base/collections.ts';
import { dirOf } from '../../base/paths.ts';
import { shellWord } from '../../base/quote.ts';
import { flagValues, hasFlag, parseOptions, wordsOf } from '../options.ts';
import {
  assignments,
  branchesOn,
  fileIn,
  fill,
  GAP,
  listOf,
  NO_TASKS,
  nearestFile,
  plain,
  type Reader,
  type Site,
  type Task,
  type TaskCall,
  tableOf,
  textOf,
  type Variables,
  within,
} from './task.ts';

/** What an included file inherits, and hands to its tasks. */
interface Scope {
  prefix: string;
  dir: string;
  vars: Variables;
  env: Record<string, unknown>;
}

const NAMES = ['yml', 'yaml', 'dist.yml', 'dist.yaml'].flatMap((end) => [`Taskfile.${end}`, `taskfile.${end}`]);

function parseYaml(text: string): unknown {
  // `import()` would make every caller asynchronous.
  const { parse }: typeof import('yaml') = require('yaml');
  return parse(text, { merge: true, prettyErrors: false, uniqueKeys: false, logLevel: 'error' });
}

/** `{{.X}}`, with or without a default. What lies in an `if`, `range` or `with` is a gap. */
function filled(value: unknown, vars: Variables, site: Site): string {
  const text = textOf(value).replace(/\{\{-? *(?:if|range|with)\b(?:.*\bend *-?\}\}|.*)/s, GAP);
  return fill(text, site, (expression) => {
    const piped = expression.replace(/^(default +(?:"[^"]*"|\.\w+)) +(\.\w+)$/, '$2 | $1');
    const [, name = '', literal, other] = /^\.(\w+)(?: *\| *default +(?:"([^"]*)"|\.(\w+)))?$/.exec(piped) ?? [];
    return vars.get(name) || (literal ?? vars.get(other ?? name));
  });
}

/** Each variable may use those before it. */
function define(table: unknown, outer: Variables, site: Site, fixed?: Variables): Map<string, string> {
  const vars = new Map(outer);
  site.spend(vars.size / 16);
  for (const [name, value] of Object.entries(tableOf(table))) {
    const { sh } = tableOf(value);
    vars.set(name, fixed?.get(name) ?? (sh ? `$( ${filled(sh, vars, site).trim()} )` : filled(value, vars, site)));
  }
  return vars;
}

export const readTaskfile: Reader = (args, site) => {
  const options = parseOptions(args, wordsOf('-d --dir -t --taskfile -o --output -C --concurrency -I --interval'));
  if (hasFlag(options, '-n --dry -l --list -a --list-all --summary --status -h --help --version')) return NO_TASKS;
  if (hasFlag(options, '-g --global -i --init --completion --experiments --clear-cache')) return undefined;
  const forwarded = options.afterDashes?.map(plain) ?? [];
  const words = options.operands.slice(0, options.operands.length - forwarded.length).map(plain);
  const overrides = assignments(words);
  const [moved] = flagValues(options, '-d --dir').map((arg) => within(site.cwd, plain(arg)));
  const [named] = flagValues(options, '-t --taskfile').map((arg) => within(site.cwd, plain(arg)));
  const path = named ? (fileIn(named, NAMES, site) ?? named) : nearestFile(moved ?? within(site.cwd), NAMES, site);
  if (!path) return undefined;

  const tasks = new Map<string, { task: unknown; scope: Scope }>();
  const aliases = new Map<string, string>();
  const documentAt = memoize((file: string) => tableOf(parseYaml(site.read(file) ?? '')));
  function load(file: string, outer: Scope): void {
    const document = documentAt(file);
    const { prefix } = outer;
    const inherited = new Map([...outer.vars, ['TASKFILE_DIR', dirOf(file)]]);
    const vars = define(document.vars, define(document.env, inherited, site), site, overrides);
    const scope = { ...outer, vars, env: { ...outer.env, ...tableOf(document.env) } };
    for (const [namespace, entry] of Object.entries(tableOf(document.includes))) {
      const { taskfile = entry, dir, flatten, aliases: others, vars: given } = tableOf(entry);
      const place = within(dirOf(file), filled(taskfile, vars, site));
      for (const name of flatten ? [''] : [namespace, ...listOf(others)].map((one) => `${textOf(one)}:`)) {
        site.spend(100);
        load(fileIn(place, NAMES, site) ?? place, {
          ...scope,
          prefix: prefix + name,
          dir: dir ? within(dirOf(file), filled(dir, vars, site)) : scope.dir,
          vars: define(given, vars, site),
        });
        aliases.set(prefix + name.slice(0, -1), `${prefix}${name}default`);
      }
    }
    for (const [name, task] of Object.entries(tableOf(document.tasks))) {
      site.spend(1);
      tasks.set(prefix + name, { task, scope });
      for (const alias of listOf(tableOf(task).aliases)) aliases.set(prefix + textOf(alias), prefix + name);
    }
  }
  const dir = named && moved ? moved : dirOf(path);
  const CLI_ARGS = forwarded.map(shellWord).join(' ');
  const special = Object.entries({ CLI_ARGS, ROOT_DIR: dir, USER_WORKING_DIR: within(site.cwd), TASK_EXE: 'task' });
  load(path, { prefix: '', dir, env: {}, vars: new Map([...site.environment, ...special, ...overrides]) });

  function find({ name, variables = new Map() }: TaskCall): Task | undefined {
    const found = tasks.get(name) ?? tasks.get(aliases.get(name) ?? GAP);
    if (!found) return undefined;
    const { scope } = found;
    const task =
      typeof found.task === 'string' || Array.isArray(found.task) ? { cmds: found.task } : tableOf(found.task);
    const vars = define(task.vars, new Map([...scope.vars, ['TASK', name], ...variables]), site);
    const isForeign = ({ platforms }: Record<string, unknown>): boolean =>
      !!platforms && listOf(platforms).every((platform) => textOf(platform).startsWith('windows'));
    function stepOf(entry: unknown): TaskCall | string {
      const step = tableOf(entry);
      if (step.defer) return stepOf(step.defer);
      if (step.if || isForeign(step) || branchesOn(textOf(step.cmd ?? entry), /\{\{/)) return GAP;
      if (!step.task) return filled(step.cmd ?? entry, vars, site);
      const callee = filled(step.task, vars, site);
      const given = [...define(step.vars, vars, site)].filter(([key]) => key in tableOf(step.vars));
      return { name: callee.startsWith(':') ? callee.slice(1) : scope.prefix + callee, variables: new Map(given) };
    }
    if (task.if || isForeign(task)) return undefined;
    const env = Object.entries({ ...scope.env, ...tableOf(task.env) });
    return {
      steps: [
        ...listOf(task.deps).map((dep) => stepOf(typeof dep === 'string' ? { task: dep } : dep)),
        // A task that checks for its own results is most likely up to date.
        ...(task.status || task.generates ? [GAP] : listOf(task.cmds ?? task.cmd).map(stepOf)),
      ],
      dir: within(scope.dir, filled(task.dir ?? '.', vars, site)),
      variables: env.map(([key, value]) => [key, filled(value, vars, site)]),
    };
  }
  const goals = words.filter((word) => !word.includes('='));
  return { goals: (goals.length ? goals : ['default']).map((name) => ({ name })), find };
};
