import { hasWildcard } from '../base/globs/glob.ts';
import { dirOf, nameOf } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import { fd, find, xargs } from './find.ts';
import { scriptWrites } from './inline-scripts.ts';
import { flagValues, hasFlag, parseOptions, wordsOf } from './options.ts';
import { runScriptsByName } from './package-scripts.ts';
import {
  type Arg,
  absolute,
  type Invocation,
  kindOf,
  opaque,
  repoPath,
  type Shell,
  spell,
  subshell,
  targetOf,
  UNKNOWN,
  unknown,
} from './shell.ts';
import { settingOf } from './table.ts';
import { TASK_RUNNERS } from './tasks/runners.ts';
import { cmd, powershell } from './windows/shells.ts';

type Builtin = (call: Invocation, shell: Shell, byTable: (call: Invocation, shell: Shell) => Arg[]) => Arg[];

const operandsOf = ({ args }: Invocation, values = ''): Arg[] => parseOptions(args.slice(1), wordsOf(values)).operands;

/** Shell text with its unknown parts turned back into something that the parser reads as unknown. */
const asScript = (args: Arg[], separator: string): string =>
  args.map(({ text }) => text.replaceAll(UNKNOWN, '${_unknown}')).join(separator);

const cd: Builtin = (call, shell) => {
  // The directory is the last operand, since cmd has `cd /d dir`.
  const to = operandsOf(call).at(-1)?.text ?? shell.home;
  const previous = shell.variables.get('OLDPWD')?.[0]?.text ?? UNKNOWN;
  shell.variables.set('OLDPWD', [{ text: shell.cwd ?? UNKNOWN }]);
  shell.cwd = absolute(to === '-' ? previous : to, shell.cwd);
  return [];
};

const pushd: Builtin = (call, shell, byTable) => {
  shell.pushed = [shell.cwd, ...shell.pushed];
  return cd(call, shell, byTable);
};

const popd: Builtin = (_, shell) => {
  shell.variables.set('OLDPWD', [{ text: shell.cwd ?? UNKNOWN }]);
  [shell.cwd, ...shell.pushed] = shell.pushed.length ? shell.pushed : [shell.cwd];
  return [];
};

/** A script is an unknown program, except that a Python environment's own says where packages go from now on. */
const source: Builtin = (call, shell) => {
  const dir = /^(.*)\/(?:bin|Scripts)\/activate(?:\.\w+)?$/i.exec(call.args[1]?.text ?? '')?.[1];
  if (dir) shell.variables.set('VIRTUAL_ENV', [{ text: absolute(dir, shell.cwd) ?? UNKNOWN }]);
  return opaque(call, shell);
};

const sh: Builtin = (call, shell) => {
  const options = parseOptions(call.args.slice(1), ['-o', '-O'], 1);
  const inner = subshell(shell);
  if (hasFlag(options, '-n')) return [];
  for (const [name, text] of call.env) inner.variables.set(name, [{ text }]);
  // A script file is an unknown program.
  if (!hasFlag(options, '-c'))
    return options.operands.length && !hasFlag(options, '-s')
      ? opaque(call, shell)
      : shell.run(asScript(call.stdin, '\n'), inner);
  const [script, ...parameters] = options.operands;
  for (const [n, parameter] of parameters.entries()) inner.variables.set(String(n), [parameter]);
  // `find` and `xargs` may hand over several patterns where the script takes one file at a time.
  const lists = script?.text.includes('$2') ? ['@', '*'] : ['@', '*', '1'];
  for (const name of parameters.length > 1 ? lists : []) inner.variables.set(name, parameters.slice(1));
  return script ? shell.run(asScript([script], ''), inner, call.stdin) : [];
};

/** Takes off git's own options, which mean something else after the subcommand. */
const git: Builtin = (call, shell, byTable) => {
  const options = parseOptions(call.args.slice(1), wordsOf('-C -c --git-dir --work-tree --namespace --config-env'), 1);
  const tree = call.env.get('GIT_WORK_TREE');
  const moves = [...flagValues(options, '-C --work-tree').map((arg) => arg.text), ...(tree ? [tree] : [])];
  const cwd = moves.reduce((dir, text) => absolute(text, dir), shell.cwd);
  const [subcommand, ...rest] = options.operands;
  if (subcommand?.text === 'rev-parse' && rest[0]?.text === '--show-toplevel') return [{ text: shell.view.root }];
  const name = subcommand?.text ?? '';
  // Git ignores an alias that has the name of one of its commands.
  const isCommand = (): boolean => shell.table('git').some(({ run }) => wordsOf(run)[1]?.split('|').includes(name));
  const given = flagValues(options, '-c')
    .find(({ text }) => text.startsWith(`alias.${name}=`))
    ?.text.replace(/^[^=]*=/, '');
  const alias =
    isCommand() || shell.variables.has(`alias ${name}`) ? undefined : (given ?? shell.view.gitAlias?.(name));
  if (alias) {
    const isShell = alias.startsWith('!');
    const inner = subshell(shell, isShell && repoPath('.', { ...shell, cwd }) !== undefined ? shell.view.root : cwd);
    inner.variables.set(`alias ${name}`, []).set('_forwarded', rest);
    for (const [n, arg] of rest.entries()) inner.variables.set(String(n + 1), [arg]);
    return shell.run(`${isShell ? alias.slice(1) : `git ${alias}`}${rest.length ? ' "$_forwarded"' : ''}`, inner);
  }
  const output = byTable({ ...call, args: [{ text: 'git' }, ...options.operands] }, subshell(shell, cwd));
  if (subcommand?.text === 'show' || subcommand?.text === 'cat-file') return [{ text: UNKNOWN, committed: true }];
  return cwd === shell.cwd ? output : output.map((arg) => ({ ...arg, text: absolute(arg.text, cwd) ?? UNKNOWN }));
};

const read: Builtin = (call, shell) => {
  for (const { text } of operandsOf(call, '-d -p -n -t -u')) shell.variables.set(text, call.stdin);
  return [];
};

const echo: Builtin = ({ args }) => {
  const printed = args.slice(1).filter(({ text }, n) => n > 0 || !/^-[neE]+$/.test(text));
  const bounded = printed.some((arg) => arg.except || arg.changedOnly || arg.selected !== undefined);
  return bounded ? printed : [{ text: printed.map(({ text }) => text).join(' ') }];
};

const printf: Builtin = ({ args: [, format, ...values] }) =>
  values.length
    ? /^%s(?:\\[n0])?$/.test(format?.text ?? '')
      ? values
      : unknown()
    : [{ text: format?.text.replaceAll('\\n', '\n') ?? '' }];

const typed =
  (builtin: Builtin): Builtin =>
  (...given) =>
    builtin(...given).map((arg) => ({ ...arg, typed: true }));

const mktemp: Builtin = (call) => {
  const options = parseOptions(call.args.slice(1), ['-p', '--suffix']);
  const dir =
    flagValues(options, '-p')[0]?.text ??
    (options.operands[0] && !hasFlag(options, '-t --tmpdir') ? dirOf(options.operands[0].text) || '.' : '/tmp');
  return [{ text: `${dir}/tmp.XXXXXX` }];
};

const lintBriefs: Builtin = ({ args }, shell) => {
  shell.effects.push({
    kind: 'lint-briefs',
    args: args.slice(1).map(({ text }) => text),
    command: spell(args),
    cwd: shell.cwd,
  });
  return unknown();
};

const interpreter: Builtin = (call, shell, byTable) => {
  const options = parseOptions(call.args.slice(1), wordsOf('-c -e -p --eval --print -r --require -W -X'), 1);
  const inline = flagValues(options, '-c -e -p --eval --print');
  const script = inline.length ? inline : (options.operands[0]?.text ?? '-') === '-' ? call.stdin : [];
  for (const { path, action, guessed } of scriptWrites(script.map(({ text }) => text).join('\n'))) {
    const target =
      path.includes(UNKNOWN) || (guessed && !hasWildcard(path) && !kindOf(path, shell))
        ? undefined
        : targetOf({ text: path }, shell.cwd);
    if (target)
      shell.effects.push({ kind: 'write', action, target, command: `${call.args[0]?.text} …`, cwd: shell.cwd });
  }
  return byTable(call, shell);
};

const eachAsShell: Builtin = (call, shell) =>
  operandsOf(call, '-n --names -c --prefix-colors -p --prefix').flatMap((arg) =>
    shell.run(asScript([arg], '').replace(/^(npm|yarn|pnpm):/, '$1 run '), subshell(shell)),
  );

/** The grammars that a row can name, for programs that its other columns cannot describe. */
const GRAMMARS: Record<NonNullable<CommandRow['grammar']>, Builtin> = {
  cd,
  pushd,
  popd,
  shell: sh,
  powershell,
  cmd,
  source,
  xargs,
  read,
  fd,
  interpreter,
  scripts: (call, shell) => runScriptsByName(operandsOf(call), shell),
  git,
  find,
  echo: typed(echo),
  printf: typed(printf),
  mktemp,
  commands: eachAsShell,
  'join-path': (call) => [{ text: operandsOf(call).reduce((path, { text }) => (path ? `${path}/${text}` : text), '') }],
  eval: ({ args, stdin }, shell) => shell.run(asScript(args.slice(1), ' '), shell, stdin),
  trap: (call, shell) => shell.run(asScript(operandsOf(call).slice(0, -1).slice(0, 1), ''), subshell(shell)),
  pwd: (_, shell) => [{ text: shell.cwd ?? UNKNOWN }],
  dirname: (call) =>
    operandsOf(call).map((arg) => ({ ...arg, text: arg.text.startsWith(UNKNOWN) ? UNKNOWN : dirOf(arg.text) || '.' })),
  basename: (call) =>
    operandsOf(call)
      .slice(0, 1)
      .map(({ text }) => ({ text: nameOf(text) })),
  realpath: (call, shell) =>
    operandsOf(call).map((arg) => ({ ...arg, text: absolute(arg.text, shell.cwd) ?? UNKNOWN })),
};

/** Programs that are known by name, whatever the table says. */
export const BUILTINS: Record<string, Builtin> = {
  'lint-briefs': lintBriefs,
  ...TASK_RUNNERS,
};

/** The code that reads a program with a grammar of its own. */
export function builtinFor(program: string, { table }: Shell): Builtin | undefined {
  if (Object.hasOwn(BUILTINS, program)) return BUILTINS[program];
  const grammar = settingOf(table(program), 'grammar');
  return grammar && GRAMMARS[grammar];
}
