import { builtinFor } from './builtins.ts';
import type { WriteAction } from './effects.ts';
import { addedFiles, packageFiles } from './generated-files.ts';
import { type Match, matchRow } from './match-row.ts';
import { narrowed } from './narrow.ts';
import { hasFlag, wordsOf } from './options.ts';
import { runPackageScript } from './package-scripts.ts';
import { patchedPaths } from './patches.ts';
import { noteResources, resourcesOf, scratchEnvironment } from './resources.ts';
import {
  defaultPaths,
  derivedPath,
  fromPathspecs,
  namesListed,
  pathsBeside,
  pathsListed,
  transfer,
} from './row-paths.ts';
import {
  type Arg,
  absolute,
  type Invocation,
  isInNestedClone,
  opaque,
  repoPath,
  type Shell,
  sourceOf,
  spell,
  subshell,
  targetOf,
  UNKNOWN,
  unknown,
} from './shell.ts';
import { pickedBy, subjectsOf } from './subjects.ts';
import { programName, settingOf } from './table.ts';
import { wrappedBy } from './wrappers.ts';

/** Records the effects of one simple command, and returns what it prints. */
export function execute(call: Invocation, shell: Shell): Arg[] {
  const program = programName(call.args[0]?.text ?? '');
  const builtin = builtinFor(program, shell);
  noteResources(call, shell);
  // A script of the project may be called `test` or `sort`, and do anything.
  if (/^(?!\/(?:usr\/|opt\/|s?bin\/)).*\//.test(call.args[0]?.text ?? '')) opaque(call, shell);
  return builtin ? builtin(call, shell, byTable) : byTable(call, shell);
}

/** A flag that takes a value asks for nothing, and `-h` does so only at the end of a command with no operand. */
function asksForHelp({ args }: Invocation, { row, options, operands, values }: Match): boolean {
  const isBare = !operands.length && row.does !== 'list' && row.does !== 'filter';
  const short = isBare ? wordsOf('-h -help -?').filter((flag) => flag === args.at(-1)?.text) : [];
  return ['--help', '--version', ...short].some((flag) => !values.includes(flag) && hasFlag(options, flag));
}

function byTable(call: Invocation, shell: Shell): Arg[] {
  const program = programName(call.args[0]?.text ?? '');
  const rows = shell.table(program);
  const match = matchRow(rows, call, shell);
  const wrapped = rows.length || builtinFor(program, shell) ? undefined : wrappedBy(call, shell);
  if (wrapped) opaque(call, shell);
  if (!match) return wrapped ? shell.exec(wrapped, shell) : opaque(call, shell);
  const { row, cwd } = match;
  if (row.as) return shell.exec({ ...call, args: [{ text: row.as }, ...call.args.slice(1)] }, shell);
  if (row.does !== 'wrap' && asksForHelp(call, match)) return unknown();
  const isGit = settingOf(rows, 'grammar') === 'git';

  const cause = {
    command: spell(call.args),
    cwd,
    why: row.why,
    instead: row.instead,
    insteadCommits: row.insteadCommits,
    affects: row.affects,
    narrowed: row.instead || row.does === 'edit' || row.does === 'format' ? narrowed(call, match, shell) : undefined,
    commits: row.commits,
  };
  const given = match.paths.length ? match.paths : defaultPaths(row, call);
  const subjects = subjectsOf(row, call, given, cwd);
  const environment = scratchEnvironment(call, match, shell);
  const within = row.affects === 'named' ? match.paths.flatMap((arg) => targetOf(arg, cwd) ?? []) : undefined;
  for (const reach of isGit && isInNestedClone(cwd, shell) ? [] : (row.reaches ?? []))
    shell.effects.push({ kind: 'reach', reach, within, subjects, ...cause, cwd: environment ?? cwd });
  // These run the project's own scripts and hooks.
  if (row.does ? row.reaches?.length : !isGit || row.reaches?.includes('commit')) opaque(call, shell);
  for (const name of resourcesOf(row, call, shell))
    shell.effects.push({ kind: 'resource', name, byDefault: name === row.uses, command: cause.command, cwd });

  const place = { cwd, view: shell.view };
  // Outside this tree, the root of whatever repository is there is at least the directory itself.
  const top = (): string => (cwd !== undefined && repoPath('.', place) === undefined ? cwd : shell.view.root);
  const named = isGit || !match.paths.length ? fromPathspecs(given, top) : given;
  const { writes } = row;
  const paths = writes ? named.map(({ text }) => ({ text: derivedPath(writes, text, place) })) : named;
  function write(action: WriteAction, args: Arg[], instead = row.instead, input: Arg[] = []): Arg[] {
    const only = row.only ? wordsOf(row.only) : undefined;
    for (const arg of args)
      shell.effects.push({
        kind: 'write',
        action,
        target: targetOf(arg, cwd, only),
        source: row.source ?? sourceOf(input),
        formats: row.does === 'format' || undefined,
        ...cause,
        instead,
      });
    return unknown();
  }

  switch (row.does) {
    case 'edit':
    case 'format':
      return write(
        'edit',
        [...paths, ...pathsBeside(row, paths, place)],
        row.instead ?? (row.paths === 'none' ? undefined : 'Run it on your own files: `{command} {files}`.'),
      );
    case 'restore':
    case 'stage':
      return write(row.does, paths);
    case 'overwrite':
    case 'append':
    case 'delete':
      write(row.does, namesListed(match) ? pathsListed(match, paths, place) : paths, row.instead, call.stdin);
      return call.stdin;
    case 'copy':
    case 'move': {
      const { sources, destinations } = transfer(match, place);
      if (row.does === 'move') write('delete', sources);
      return write('overwrite', destinations);
    }
    case 'patch': {
      const files = [...paths, ...call.stdin.flatMap(({ file }) => (file ? [{ text: file }] : []))];
      const texts = files.length
        ? files.map(({ text }) => shell.view.read(repoPath(text, place) ?? '') ?? '')
        : call.stdin.map(({ text }) => text);
      const patched = texts.map(patchedPaths);
      if (patched.every((found) => found.length))
        return write(
          'edit',
          patched.flat().map(({ path }) => ({ text: path })),
        );
      shell.effects.push({ kind: 'reach', reach: 'tree', ...cause, affects: 'nothing' });
      return unknown();
    }
    case 'add-package':
      opaque(call, shell);
      return write('edit', packageFiles(match, shell.view));
    case 'add-file':
      opaque(call, shell);
      return write('append', addedFiles(match, shell.view));
    case 'list':
    case 'list-changes':
      return pathsListed(match, paths, place).map((arg) => ({ ...arg, changedOnly: row.does === 'list-changes' }));
    case 'select':
      return [{ text: UNKNOWN, selected: pickedBy(call) }];
    case 'filter':
    case 'excerpt':
      for (const { text } of paths) {
        const path = absolute(text, cwd);
        if (path) shell.effects.push({ kind: 'read', path, partial: shell.piped || row.does === 'excerpt', ...cause });
      }
      return paths.length ? unknown() : call.stdin;
    case 'wrap':
      return unwrap(call, match, shell);
    case 'script':
      return runPackageScript(program, call, match, subshell(shell, cwd));
    default:
      return unknown();
  }
}

function unwrap(call: Invocation, { row, operands, cwd }: Match, shell: Shell): Arg[] {
  let args = operands.slice(row.skip ?? 0);
  const env = new Map(call.env);
  for (; /^(?:\w+=|--$)/.test(args[0]?.text ?? ''); args = args.slice(1)) {
    const [name = '', value = ''] = args[0]?.text.split('=') ?? [];
    env.set(name, value);
  }
  const inner = cwd === shell.cwd ? shell : subshell(shell, cwd);
  // `watch 'a | b'` and `npx -c '…'` hand their one argument to a shell.
  if (args.length === 1 && /\s/.test(args[0]?.text ?? ''))
    return shell.run(args[0]?.text ?? '', subshell(inner), call.stdin);
  const prefix = `${call.prefix}${spell(call.args.slice(0, call.args.length - args.length))} `;
  return args.length ? shell.exec({ ...call, args, env, prefix }, inner) : unknown();
}
