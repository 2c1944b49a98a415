import { expandBraces, hasWildcard } from '../base/globs/glob.ts';
import { ancestors, child, dirOf, looksLikeFile, nameOf } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import { BUILTINS } from './builtins.ts';
import type { WriteAction } from './effects.ts';
import { type Match, matchRow } from './match-row.ts';
import { narrowed } from './narrow.ts';
import { flagValues, hasFlag, wordsOf } from './options.ts';
import { runPackageScript } from './package-scripts.ts';
import { patchedPaths } from './patches.ts';
import { noteResources, resourceOf } from './resources.ts';
import {
  type Arg,
  absolute,
  type Invocation,
  isInNestedClone,
  kindOf,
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
import { programName } from './table.ts';
import { wrappedBy } from './wrappers.ts';

const isBuiltin = (program: string): boolean => Object.hasOwn(BUILTINS, program);

/** Records the effects of one simple command, and returns what it prints. */
export function execute(call: Invocation, shell: Shell): Arg[] {
  const program = programName(call.args[0]?.text ?? '');
  const builtin = isBuiltin(program) ? BUILTINS[program] : undefined;
  noteResources(call, shell);
  // A script of the project may be called `test` or `sort`, and do anything.
  if (/^(?!\/(?:usr\/|opt\/|s?bin\/)).*\//.test(call.args[0]?.text ?? '')) opaque(call, shell);
  return builtin ? builtin(call, shell, byTable) : byTable(call, shell);
}

function byTable(call: Invocation, shell: Shell): Arg[] {
  const program = programName(call.args[0]?.text ?? '');
  const rows = shell.table(program);
  const match = matchRow(rows, call, shell);
  const wrapped = rows.length || isBuiltin(program) ? undefined : wrappedBy(call, shell, isBuiltin);
  if (wrapped) opaque(call, shell);
  if (!match) return wrapped ? shell.exec(wrapped, shell) : opaque(call, shell);
  const { row, options, cwd } = match;
  if (row.does !== 'wrap' && hasFlag(options, '--help --version')) return unknown();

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
  const given = match.paths.length ? match.paths : wordsOf(row.otherwise).map((text) => ({ text }));
  const subjects = subjectsOf(row, call, given, cwd);
  // The `pip` of a scratch environment installs there, wherever it is run from.
  const environment = /^(\/(?:private\/)?(?:tmp|var)\/\S*)\/bin\/(?:pip|python)/.exec(
    call.prefix || (call.args[0]?.text ?? ''),
  )?.[1];
  const within = row.affects === 'named' ? match.paths.flatMap((arg) => targetOf(arg, cwd) ?? []) : undefined;
  for (const reach of program === 'git' && isInNestedClone(cwd, shell) ? [] : (row.reaches ?? []))
    shell.effects.push({ kind: 'reach', reach, within, subjects, ...cause, cwd: environment ?? cwd });
  // These run the project's own scripts and hooks.
  if (row.does ? row.reaches?.length : program !== 'git' || row.reaches?.includes('commit')) opaque(call, shell);
  const resource = resourceOf(row, call);
  if (resource) shell.effects.push({ kind: 'resource', name: resource, command: cause.command, cwd });

  const place = { cwd, view: shell.view };
  // Outside this tree, the root of whatever repository is there is at least the directory itself.
  const top = (): string => (cwd !== undefined && repoPath('.', place) === undefined ? cwd : shell.view.root);
  const paths = program === 'git' || !match.paths.length ? fromPathspecs(given, top) : given;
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
        [...paths, ...besides(row, paths, place)],
        row.instead ?? (row.paths === 'none' ? undefined : 'Run it on your own files: `{command} {files}`.'),
      );
    case 'restore':
    case 'stage':
      return write(row.does, paths);
    case 'overwrite':
    case 'append':
    case 'delete':
      write(row.does, paths, row.instead, call.stdin);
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
      return write('edit', packageFiles(wordsOf(row.otherwise), place));
    case 'list':
    case 'list-changes':
      return paths.flatMap((arg) => {
        const texts =
          kindOf(arg.text, place) === 'dir' ? namesListed(match).map((name) => `${arg.text}/**/${name}`) : [arg.text];
        return texts.map((text) => ({ ...arg, text, changedOnly: row.does === 'list-changes' }));
      });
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

/** Patterns for the names that a listing can hold. An exclusion only narrows it further, and a path is not followed. */
function namesListed({ row, options }: Match): string[] {
  const names = flagValues(options, row.include)
    .map(({ text }) => text.replace(/^\*\*\//, ''))
    .filter((text) => !text.startsWith('!'));
  return names.length && !names.some((name) => /[/[]/.test(name))
    ? names.flatMap((name) => expandBraces(name) ?? '*')
    : ['*'];
}

/** What a row's `also` adds to each of some paths, of that which exists. */
const besides = ({ also }: CommandRow, paths: Arg[], place: Pick<Shell, 'cwd' | 'view'>): Arg[] =>
  paths.flatMap(({ text }) => {
    const path = also
      ?.replace('{dir}', () => dirOf(text) || '.')
      .replace('{stem}', () => nameOf(text).replace(/\.\w+$/, ''));
    return path && kindOf(path, place) ? { text: path } : [];
  });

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

/** Git's pathspecs: `:/` is the root, `:!x` excludes, and a quoted star crosses directories. */
function fromPathspecs(args: Arg[], top: () => string): Arg[] {
  const isExclusion = ({ text }: Arg): boolean => /^:(?:[!^]|\([^)]*exclude)/.test(text);
  const plain = ({ text, quoted }: Arg): string => {
    const path = text.replace(/^:(?:\([^)]*\)|[!^/]+)/, '');
    const deep = quoted && !path.includes('**') ? path.replace(/[^/]*\*[^/]*$/, '**/$&') : path;
    return /^:(?:\/|\([^)]*top)/.test(text) ? child(top(), deep) : deep;
  };
  const except = args.filter(isExclusion).map(plain);
  const included = args.filter((arg) => !isExclusion(arg));
  return (included.length || !except.length ? included : [{ text: '.' }]).map((arg) => ({
    ...arg,
    text: plain(arg),
    except: [...(arg.except ?? []), ...except],
  }));
}

function transfer(
  { operands, options }: Match,
  place: Pick<Shell, 'cwd' | 'view'>,
): { sources: Arg[]; destinations: Arg[] } {
  const [named] = flagValues(options, '-t --target-directory');
  const destination = named ?? operands.at(-1);
  const sources = named ? operands : operands.slice(0, -1);
  if (!destination || !sources.length || /^[\w@.-]{2,}:/.test(destination.text))
    return { sources: [], destinations: [] };
  const { text } = destination;
  const intoDirectory =
    named || text.endsWith('/') || kindOf(text, place) === 'dir' || (sources.length > 1 && !looksLikeFile(text));
  if (!intoDirectory || hasFlag(options, '-T --delete')) return { sources, destinations: [destination] };
  const landing = (source: Arg): string =>
    hasWildcard(source.text) || !source.text.endsWith('/') ? nameOf(source.text) : '.';
  return { sources, destinations: sources.map((source) => ({ ...destination, text: `${text}/${landing(source)}` })) };
}

/** The nearest package manifest, which is the first of `names`, and the lockfiles that exist at or above it. */
function packageFiles([manifest = '', ...lockfiles]: string[], place: Pick<Shell, 'cwd' | 'view'>): Arg[] {
  const here = repoPath('.', place);
  if (here === undefined) return [];
  const nearest = (name: string): string | undefined =>
    [here, ...ancestors(here)].map((dir) => child(dir, name)).find((path) => place.view.kind(path));
  const files = [nearest(manifest) ?? child(here, manifest), ...lockfiles.flatMap((name) => nearest(name) ?? [])];
  return files.map((path) => ({ text: child(place.view.root, path) }));
}
