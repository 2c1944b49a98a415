import {
  type Assignment,
  type Command,
  type CompoundList,
  type ParsedScript,
  parse,
  type Redirection,
  type Statement,
  type Word,
} from 'unbash';
import { uniqueBy } from '../base/collections.ts';
import { LIMITS, megabytes } from '../base/limits.ts';
import { forwardSlashes } from '../base/paths.ts';
import type { CommandRow } from '../generated/config.ts';
import type { RepoView } from '../repo/repo.ts';
import { type Effect, effectsOf } from './effects.ts';
import { execute } from './execute.ts';
import { expandParts, expandWord, type Substitute, scriptsIn } from './expand.ts';
import { type Arg, type Shell, sourceOf, spell, subshell, targetOf, UNKNOWN, unknown } from './shell.ts';
import { commandTable } from './table.ts';

export interface Setting {
  view: RepoView;
  /** Absolute. Default: the root. */
  cwd?: string;
  /** Rows from the config. */
  rows?: CommandRow[];
}

type ShellNode = Statement['command'] | Statement | CompoundList;

const MOST_STEPS = 100_000;
const MOST_ROUNDS = 32;

class TooComplex extends Error {}

/** What shell text would do, worked out without running any of it. */
export function analyse(text: string, { view, cwd = view.root, rows = [] }: Setting): Effect[] {
  const effects: Effect[] = [];
  const unparsed = (command: string, why: string): number => effects.push({ kind: 'unparsed', command, cwd, why });
  let steps = 0;
  let depth = 0;

  function bounded(work: () => Arg[]): Arg[] {
    if (++steps > MOST_STEPS || ++depth > LIMITS.nesting * 4) throw new TooComplex();
    const output = work();
    depth -= 1;
    return output;
  }

  function walkScript(script: ParsedScript, source: string, shell: Shell, stdin: Arg[]): Arg[] {
    if (script.errors?.[0]) unparsed(source, script.errors[0].message);
    return script.commands.flatMap((statement) => walk(statement, shell, stdin));
  }

  const substituteIn =
    (shell: Shell): Substitute =>
    (script) =>
      script ? walkScript(script, text, subshell(shell), unknown()) : unknown();
  const words = (word: Word, shell: Shell, quoted = false): Arg[] =>
    expandWord(word, shell, substituteIn(shell), quoted);

  function assigned({ value }: Assignment, shell: Shell): Arg[] {
    return value.type === 'Word' ? words(value, shell, true) : value.elements.flatMap((word) => words(word, shell));
  }

  /** Records the writes among redirections, and returns the standard input that they give. */
  function redirect(redirects: readonly Redirection[], shell: Shell, stdin: Arg[], command: string): Arg[] {
    let input = stdin;
    for (const node of redirects) {
      if (node.type === 'HereDoc') {
        const { parts, text: body } = node.body;
        input = parts ? expandParts(parts, shell, substituteIn(shell), true) : [{ text: body }];
        continue;
      }
      const fed = node.target?.parts?.find((part) => part.type === 'ProcessSubstitution');
      if (node.operator === '<' && fed) input = substituteIn(shell)(fed.script);
      else if (node.operator === '<<<') input = node.target ? words(node.target, shell, true) : [];
      else {
        for (const arg of node.target ? words(node.target, shell) : []) {
          if (node.operator === '<') input = [{ text: UNKNOWN, file: arg.text }];
          if (/^<&?$/.test(node.operator) || (node.operator === '>&' && /^(?:\d+-?|-)$/.test(arg.text))) continue;
          const action = node.operator.endsWith('>>') ? 'append' : 'overwrite';
          const shown = `${command} ${node.operator} ${spell([arg])}`.trim();
          effects.push({ kind: 'write', action, target: targetOf(arg, shell.cwd), command: shown, cwd: shell.cwd });
        }
      }
    }
    return input;
  }

  function walkCommand(node: Command, shell: Shell, stdin: Arg[]): Arg[] {
    const env = new Map<string, string>();
    for (const assignment of node.prefix.filter((item) => item.type === 'Assignment')) {
      const value = assigned(assignment, shell);
      if (node.name) env.set(assignment.name, value[0]?.text ?? '');
      else
        shell.variables.set(
          assignment.name,
          assignment.append ? [...(shell.variables.get(assignment.name) ?? []), ...value] : value,
        );
    }
    const args = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      if (word.type === 'Word') return words(word, shell);
      // `export NAME=value` and its kin.
      shell.variables.set(word.name, assigned(word, shell));
      return [];
    });
    return redirected(node.redirects, shell, stdin, node.redirects.length ? spell(args) : '', (input) =>
      invoke(args, env, shell, input),
    );
  }

  /** Walks something under its redirections, and notes where the content of the files that they write comes from. */
  function redirected(
    redirects: readonly Redirection[],
    shell: Shell,
    stdin: Arg[],
    command: string,
    work: (input: Arg[]) => Arg[],
  ): Arg[] {
    const known = effects.length;
    const input = redirect(redirects, shell, stdin, command);
    const writes = effectsOf(effects.slice(known), 'write').filter(({ target }) => target?.path !== '/dev/null');
    const { piped } = shell;
    shell.piped ||= writes.length > 0;
    // A program that is fed a commit's content passes on something made of it.
    const output = work(input).map((arg) => (sourceOf(input) === 'git' ? { ...arg, committed: true } : arg));
    shell.piped = piped;
    for (const write of writes) write.source = sourceOf(output);
    return output;
  }

  function invoke(args: Arg[], env: Map<string, string>, shell: Shell, input: Arg[]): Arg[] {
    const body = shell.functions.get(args[0]?.text ?? '')?.body;
    if (!body) return args.length ? shell.exec({ args, stdin: input, env, prefix: '' }, shell) : [];

    for (const [n, arg] of args.entries()) shell.variables.set(String(n), [arg]);
    for (const all of ['@', '*']) shell.variables.set(all, args.slice(1));
    // A function that calls itself has shown all it does in one pass.
    const functions = new Map([...shell.functions].filter(([name]) => name !== args[0]?.text));
    return walk(body, { ...shell, functions }, input);
  }

  /** Any one of the branches may run, so afterwards a variable may have the value that any of them gave it. */
  function walkBranches(branches: (ShellNode | undefined)[][], shell: Shell, stdin: Arg[]): Arg[] {
    const before = shell.variables;
    const after = new Map<string, Arg[]>();
    const output = branches.flatMap((nodes) => {
      shell.variables = new Map(before);
      const printed = nodes.flatMap((node) => (node ? walk(node, shell, stdin) : []));
      for (const [name, value] of shell.variables) {
        const others = after.get(name);
        after.set(name, !others || others === value ? value : uniqueBy([...others, ...value], ({ text }) => text));
      }
      return printed;
    });
    shell.variables = before;
    for (const [name, value] of after) before.set(name, value);
    return output;
  }

  function walk(node: ShellNode, shell: Shell, stdin: Arg[]): Arg[] {
    const all = (nodes: readonly (ShellNode | undefined)[]): Arg[] =>
      nodes.flatMap((inner) => (inner ? walk(inner, shell, stdin) : []));
    return bounded(() => {
      switch (node.type) {
        case 'Command':
          return walkCommand(node, shell, stdin);
        case 'Statement':
          if (node.background) effects.push({ kind: 'background', command: '&', cwd: shell.cwd });
          return walk(node.command, node.background ? subshell(shell) : shell, stdin);
        case 'Pipeline':
          if (node.commands.length === 1) return all(node.commands);
          return node.commands.reduce(
            (input, command, n) =>
              walk(command, { ...subshell(shell), piped: shell.piped || n < node.commands.length - 1 }, input),
            stdin,
          );
        case 'AndOr':
        case 'CompoundList':
          return all(node.commands);
        case 'Subshell':
        case 'Coproc':
          return walk(node.body, subshell(shell), stdin);
        case 'BraceGroup':
        case 'ArithmeticFor':
          return all([node.body]);
        case 'Redirected':
          return redirected(node.redirects, shell, stdin, '', (input) => walk(node.command, shell, input));
        case 'If':
          return [
            ...all([node.clause]),
            ...walkBranches(
              [[node.then], ...node.elif.map((branch) => [branch.clause, branch.then]), [node.else]],
              shell,
              stdin,
            ),
          ];
        case 'While':
          return all([node.clause, node.body]);
        case 'For':
        case 'Select': {
          const items = node.wordlist?.flatMap((word) => words(word, shell)) ?? shell.variables.get('@') ?? unknown();
          return (items.length > MOST_ROUNDS ? [items] : items.map((item) => [item])).flatMap((value) => {
            shell.variables.set(node.name.value, value);
            return all([node.body]);
          });
        }
        case 'Case':
          words(node.word, shell);
          return walkBranches([...node.items.map((item) => [item.body]), []], shell, stdin);
        case 'Function':
          shell.functions.set(node.name.value, node);
          return [];
        case 'TestCommand':
        case 'ArithmeticCommand':
          scriptsIn(node).forEach(substituteIn(shell));
          return [];
      }
    });
  }

  const shell: Shell = {
    cwd,
    view,
    effects,
    table: commandTable(rows),
    home: forwardSlashes(process.env.HOME ?? process.env.USERPROFILE ?? '/home'),
    pushed: [],
    piped: false,
    variables: new Map(),
    functions: new Map(),
    run: (source, inner, stdin = unknown()) => bounded(() => walkScript(parse(source), source, inner, stdin)),
    exec: (call, inner) => bounded(() => execute(call, inner)),
  };
  if (text.length > LIMITS.commandBytes) unparsed(text, `it is over ${megabytes(LIMITS.commandBytes)}`);
  else {
    try {
      shell.run(text.replaceAll('\r\n', '\n'), shell);
    } catch (error) {
      if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
      unparsed(text, 'it nests or repeats too much to follow');
    }
  }
  return effects;
}
