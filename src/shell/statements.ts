import type { For, If, Pipeline, Select } from 'unbash';
import { uniqueBy } from '../base/collections.ts';
import { scriptsIn } from './expand.ts';
import { walkRedirected } from './redirections.ts';
import { type Arg, type Shell, subshell, unknown } from './shell.ts';
import { walkSimpleCommand } from './simple-commands.ts';
import { type ShellNode, type Walker, walkWord } from './walker.ts';

type Sequence = readonly (ShellNode | undefined)[];

const MOST_ROUNDS = 32;

/** Follows the control flow of one node, and returns what it prints. */
export function walkStatement(node: ShellNode, shell: Shell, stdin: Arg[], walker: Walker): Arg[] {
  switch (node.type) {
    case 'Command':
      return walkSimpleCommand(node, shell, stdin, walker);
    case 'Statement':
      if (node.background) shell.effects.push({ kind: 'background', command: '&', cwd: shell.cwd });
      return walker.walk(node.command, node.background ? subshell(shell) : shell, stdin);
    case 'Pipeline':
      return walkPipeline(node, shell, stdin, walker);
    case 'AndOr':
    case 'CompoundList':
      return walkSequence(node.commands, shell, stdin, walker);
    case 'Subshell':
    case 'Coproc':
      return walker.walk(node.body, subshell(shell), stdin);
    case 'BraceGroup':
    case 'ArithmeticFor':
      return walkSequence([node.body], shell, stdin, walker);
    case 'Redirected': {
      const run = (input: Arg[]): Arg[] => walker.walk(node.command, shell, input);
      return walkRedirected({ redirects: node.redirects, command: '', run }, shell, stdin, walker);
    }
    case 'If':
      return [
        ...walkSequence([node.clause], shell, stdin, walker),
        ...walkBranches(branchesOf(node), shell, stdin, walker),
      ];
    case 'While':
      return walkSequence([node.clause, node.body], shell, stdin, walker);
    case 'For':
    case 'Select':
      return walkLoop(node, shell, stdin, walker);
    case 'Case':
      walkWord(node.word, shell, walker);
      return walkBranches([...node.items.map((item) => [item.body]), []], shell, stdin, walker);
    case 'Function':
      shell.functions.set(node.name.value, node);
      return [];
    case 'TestCommand':
    case 'ArithmeticCommand':
      scriptsIn(node).forEach(walker.substituteIn(shell));
      return [];
  }
}

const walkSequence = (nodes: Sequence, shell: Shell, stdin: Arg[], walker: Walker): Arg[] =>
  nodes.flatMap((node) => (node ? walker.walk(node, shell, stdin) : []));

function walkPipeline({ commands }: Pipeline, shell: Shell, stdin: Arg[], walker: Walker): Arg[] {
  if (commands.length === 1) return walkSequence(commands, shell, stdin, walker);
  return commands.reduce(
    (input, command, n) =>
      walker.walk(command, { ...subshell(shell), piped: shell.piped || n < commands.length - 1 }, input),
    stdin,
  );
}

/** Walks the body for each item of a short list, and once for all the items of a long one. */
function walkLoop(node: For | Select, shell: Shell, stdin: Arg[], walker: Walker): Arg[] {
  const listed = node.wordlist?.flatMap((word) => walkWord(word, shell, walker));
  const items = listed ?? shell.variables.get('@') ?? unknown();
  return (items.length > MOST_ROUNDS ? [items] : items.map((item) => [item])).flatMap((value) => {
    shell.variables.set(node.name.value, value);
    return walkSequence([node.body], shell, stdin, walker);
  });
}

const branchesOf = (node: If): Sequence[] => [
  [node.then],
  ...node.elif.map((branch) => [branch.clause, branch.then]),
  [node.else],
];

/** Any one of the branches may run, so afterwards a variable may have the value that any of them gave it. */
function walkBranches(branches: Sequence[], shell: Shell, stdin: Arg[], walker: Walker): Arg[] {
  const before = shell.variables;
  const after = new Map<string, Arg[]>();
  const output = branches.flatMap((nodes) => {
    shell.variables = new Map(before);
    const printed = walkSequence(nodes, shell, stdin, walker);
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
