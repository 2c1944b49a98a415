import { matches, toGlob } from '../../base/globs/glob.ts';
import { below, child } from '../../base/paths.ts';
import { shellWord } from '../../base/quote.ts';
import { flagValues, hasFlag, type Options, parseOptions, wordsOf } from '../options.ts';
import { type Arg, kindOf, repoPath } from '../shell.ts';
import {
  branchesOn,
  fill,
  GAP,
  ifShell,
  isShell,
  listOf,
  NO_TASKS,
  plain,
  positionals,
  type Reader,
  type Site,
  type Task,
  type TaskCall,
  tableOf,
  textOf,
  upwardFrom,
  within,
} from './task.ts';

type Table = Record<string, unknown>;

/** The later overrides the earlier. */
const CONFIGS = wordsOf(`.config/mise/config.toml .config/mise.toml .mise/config.toml mise/config.toml mise.toml
  .mise.toml mise.local.toml .mise.local.toml`);
const FOLDERS = wordsOf('mise-tasks .mise-tasks .mise/tasks .config/mise/tasks mise/tasks');
/** These win over a task of the same name: `mise fmt` formats the config. */
const COMMANDS =
  wordsOf(`activate alias backends bin-paths cache cfg completion config deactivate doctor dr e edit en env
  exec fmt g gen generate help i implode install latest link list lock ls ls-remote mcp outdated p plugins prepare prune
  registry remove reshim rm search self-update set settings sh shell sync test-tool tool trust u uninstall unset unuse
  up upgrade use v version w watch where which x`);
const VALUES = wordsOf('-C --cd -E --env -j --jobs -o --output -s --shell -t --tool --timeout');

const optionsOf = (args: Arg[]): Options => parseOptions(args, VALUES, 1);

export const isAboutTasks = (args: Arg[]): boolean => !COMMANDS.includes(optionsOf(args).operands[0]?.text ?? 'help');

function parseToml(text: string): Table {
  // `import()` would make every caller asynchronous.
  const { parse }: typeof import('smol-toml') = require('smol-toml');
  return parse(text);
}

/** Each task's table, with the `root` that it belongs to. The nearest directory wins. */
function loadTasks(cwd: string, site: Site): { tasks: Map<string, Table>; vars: Table; env: Table } {
  const found = { tasks: new Map<string, Table>(), vars: {}, env: {} };
  for (const root of upwardFrom(cwd, site).reverse()) {
    const paths = CONFIGS.map((name) => child(root, name)).filter((path) => kindOf(path, site));
    const configs = paths.map((path) => parseToml(site.read(path) ?? GAP));
    const merged = (key: string): Table => Object.assign({}, ...configs.map((config) => tableOf(config[key])));
    const { includes = FOLDERS, dir } = merged('task_config');
    const own = new Map<string, Table>();
    const add = (tasks: Table): void => {
      for (const [name, task] of Object.entries(tasks)) {
        const table = typeof task === 'string' || Array.isArray(task) ? { run: task } : tableOf(task);
        // A table with nothing to run only describes the file task of its name.
        own.set(name, { dir, ...(table.run || table.file ? {} : own.get(name)), ...table, root });
      }
    };
    for (const path of listOf(includes).map((include) => within(root, textOf(include)))) {
      const folder = kindOf(path, site) === 'dir' ? repoPath(path, site) : undefined;
      if (path.endsWith('.toml')) add(parseToml(site.read(path) ?? ''));
      for (const inside of folder ? site.view.filesUnder(folder) : []) {
        const file = child(site.view.root, inside);
        const text = site.read(file) ?? '';
        const name = below(folder ?? '', inside).replace(/\/_default$|\.\w+$/, '');
        const header = [...text.matchAll(/^(?:#|\/\/) ?\[?MISE\]? (.*)/gm)].map(([, line]) => line).join('\n');
        if (text.startsWith('#!')) add({ [name.replaceAll('/', ':')]: { ...(header && parseToml(header)), file } });
      }
    }
    add(merged('tasks'));
    for (const [name, task] of own) found.tasks.set(name, task);
    Object.assign(found.vars, merged('vars'));
    Object.assign(found.env, merged('env'));
  }
  return found;
}

/** `"build --release"`, `["build", "--release"]`, `{ task, args }` or `{ tasks }`. */
function callsIn(entry: unknown): TaskCall[] {
  const { task, tasks, args: more } = tableOf(entry);
  if (tasks) return listOf(tasks).flatMap(callsIn);
  const words = Array.isArray(entry) ? entry : [...wordsOf(textOf(task ?? entry)), ...listOf(more)];
  const [name = GAP, ...args] = words.map((word) => textOf(word).replace(/^.*(?:\{\{|\}\}).*/s, GAP));
  return [{ name, args }];
}

export const readMise: Reader = (args, site) => {
  const levels = [optionsOf(args)];
  for (const subcommand of [/^(?:t|tasks?)$/, /^(?:r|run)$/]) {
    const [first, ...rest] = levels.at(-1)?.operands ?? [];
    if (subcommand.test(first?.text ?? '')) levels.push(optionsOf(rest));
    else if (levels.length > 1) return /^(?:ls|info|deps|)$/.test(first?.text ?? '') ? NO_TASKS : undefined;
  }
  const words = levels.at(-1)?.operands.map(plain) ?? [];
  const has = (flags: string): boolean => levels.some((options) => hasFlag(options, flags));
  if (has('-n --dry-run -h --help') || /^(?:-h|--help)$/.test(words[1] ?? '')) return NO_TASKS;
  if (has('-E --env -s --shell --skip-deps')) return undefined;
  const cwd = within(site.cwd, ...levels.flatMap((options) => flagValues(options, '-C --cd')).map(plain));
  const { tasks, vars, env } = loadTasks(cwd, site);
  const groups: string[][] = [[]];
  for (const word of words) word === ':::' ? groups.push([]) : groups.at(-1)?.push(word);

  function find({ name, args = [] }: TaskCall): Task | undefined {
    const task = tasks.get(name);
    if (!task) {
      const glob = toGlob(name.replaceAll(':', '/'));
      const isMeant = ([other, { alias }]: [string, Table]): boolean =>
        glob.rest ? matches(glob, other.replaceAll(':', '/')) : listOf(alias).includes(name);
      const steps = [...tasks].filter(isMeant).map(([other]) => ({ name: other, args }));
      return steps.length ? { steps } : undefined;
    }
    const root = textOf(task.root);
    const known = new Map(Object.entries({ config_root: root, cwd }));
    const filled = (value: unknown): string =>
      fill(textOf(value).replace(/\{%.*/s, GAP), site, (expression) => known.get(expression));
    const define = (prefix: string, table: Table): [string, string][] =>
      Object.entries(table).map(([key, value]) => {
        known.set(prefix + key, filled(value));
        return [key, known.get(prefix + key) ?? GAP];
      });
    define('vars.', { ...vars, ...tableOf(task.vars) });
    const variables = define('env.', { MISE_PROJECT_ROOT: root, MISE_CONFIG_ROOT: root, ...env, ...tableOf(task.env) });
    const file = task.file ? within(root, filled(task.file)) : undefined;
    const run = file ? [site.read(file) ?? GAP] : listOf(task.run);
    const last = run.findLastIndex((entry) => typeof entry === 'string');
    // A task with outputs is most likely up to date.
    const runs = isShell(textOf(task.shell ?? 'sh')) && !task.outputs;
    const steps = run.flatMap((entry, n): Task['steps'] => {
      if (typeof entry !== 'string') return callsIn(entry);
      const script = file ? entry : filled(entry).trim();
      const appends = n === last && !file && !task.usage && !script.startsWith('#!');
      const chooses = /\$\{?(?:[1@*]|usage_)|\{\{ *(?:arg|flag|option|usage)/.test(entry) && branchesOn(entry);
      return [runs && !chooses ? ifShell([script, ...(appends ? args.map(shellWord) : [])].join(' ')) : GAP];
    });
    return {
      steps: [...listOf(task.depends).flatMap(callsIn), ...steps, ...listOf(task.depends_post).flatMap(callsIn)],
      dir: within(root, filled(task.dir ?? '.')),
      variables: [...variables, ['0', file ?? GAP], ...positionals(args)],
    };
  }
  const goals = groups.map(([name = 'default', ...rest]) => ({ name, args: rest.slice(Number(rest[0] === '--')) }));
  return { goals, find };
};
