// Our own commands and their options, for the parser, the help and the guard alike.

/** Who may use it during a run. An agent may with `self` if it gives its own id, and with `holder` its own files. */
export type Access = 'anyone' | 'self' | 'holder' | 'dispatcher';

export interface OptionSpec {
  type: 'string' | 'boolean';
  /** What its value is called in the help. */
  value?: string;
  /** A name in braces stands for a list that the help fills in. */
  help: string;
  short?: string;
  multiple?: boolean;
  /** It may be given with no value. */
  bare?: boolean;
  /** In place of the command's. */
  access?: Access;
}

export interface CommandSpec {
  /** As the help shows them: `<needed>`, `[optional]`, and `…` for any number. */
  operands: string;
  summary: string;
  about?: string;
  access: Access;
  options: Record<string, OptionSpec>;
}

const flag = (help: string, access?: Access) => ({ type: 'boolean', help, access }) as const satisfies OptionSpec;
const valued = (value: string, help: string) => ({ type: 'string', value, help }) as const satisfies OptionSpec;

const READING = {
  from: valued('format', 'Override the guess: {formats}'),
  parallel: flag('For a sequential plan, use the waves that it could safely run in'),
  config: valued('file', 'Use this instead of lint-briefs.config.{json,yaml}'),
};
const FINDINGS = {
  strict: flag('Exit 1 on warnings too'),
  format: valued('format', 'text (default), json, sarif or github'),
};
const RESULT = { format: valued('format', 'text (default) or json') };
const WORK = '`run status` lists the ids. `outside` stands for the changes of no known agent.';
const MODES = {
  'runs-only': flag('Guard only runs, and not agents that have no manifest'),
  'one-writer': flag('With no run open, also let only the oldest live session write in a checkout'),
};
const INSTALLING = {
  about: `  git                 A pre-commit hook that checks staged manifests
  {harnesses}
                      The guard, as that harness's hook around each tool
  skill               A skill that teaches a lead agent to use lint-briefs`,
  operands: '<what>',
  access: 'dispatcher',
  options: {
    ...MODES,
    target: valued('harness', 'With skill: {skills}'),
  },
} as const;

export const COMMANDS = {
  check: {
    operands: '[path…]',
    summary: 'Lint plans (the default command)',
    about: `A path is a manifest, another tool's plan, a folder of either, or - for standard input.
With no path: every dispatch.* and *.dispatch.* (md, yaml, yml, json) in the repository.`,
    access: 'anyone',
    options: {
      fix: flag('Add `after` links and test assignments that clear the errors', 'dispatcher'),
      together: flag('Also compare the plans with one another, as if they ran at once'),
      staged: flag('Judge the staged text of the staged manifests'),
      ...FINDINGS,
      ...READING,
    },
  },
  plan: {
    operands: '[path]',
    summary: 'Show waves, classes and claims',
    access: 'anyone',
    options: { format: valued('format', 'text (default), json or mermaid'), ...READING },
  },
  compile: {
    operands: '[path]',
    summary: 'Write a brief for each agent',
    about: 'Writes nothing if the plan has an error.',
    access: 'dispatcher',
    options: {
      out: valued('dir', 'Default: {dirs}, by target'),
      target: valued('target', '{targets}'),
      check: flag('Write nothing; exit 1 if the briefs are out of date', 'anyone'),
      strict: flag('Stop on warnings too'),
      ...READING,
    },
  },
  explain: { operands: '[rule]', summary: "Print a rule's page, or list the rules", access: 'anyone', options: {} },
  init: {
    operands: '[file]',
    summary: 'Write a starter manifest',
    access: 'dispatcher',
    options: {
      format: valued('format', "yaml (default), markdown or json; else by the file's extension"),
      'from-plan': valued('path', "Convert another tool's plan"),
      out: valued('file', 'Another way to name the file'),
      ...READING,
    },
  },
  install: {
    ...INSTALLING,
    summary: 'Add a hook or the skill: git, {harnesses}, skill',
    options: { ...INSTALLING.options, undo: flag('The same as `uninstall`') },
  },
  uninstall: { ...INSTALLING, summary: 'Take it out again' },
  run: {
    operands: '<verb>',
    summary: 'See who changed what, and recover lost work; enforce a plan while its agents work',
    access: 'anyone',
    options: {},
  },
  'run start': {
    operands: '[path]',
    summary: 'Freeze the plan, write briefs, make worktrees. Again: take in an edited or a further plan',
    access: 'dispatcher',
    options: { target: valued('target', 'Also write subagent definitions: {targets}'), ...RESULT, ...READING },
  },
  'run status': {
    operands: '',
    summary: 'Who is working, what each has changed, who waits on whom, what was refused',
    access: 'anyone',
    options: {
      wait: flag('Return at the next change'),
      timeout: valued('seconds', 'The longest wait (default 100)'),
      ...RESULT,
    },
  },
  'run join': { operands: '<id>', summary: 'Say which agent you are', access: 'anyone', options: RESULT },
  'run brief': {
    operands: '<id> [plan]',
    summary: "Print an agent's brief, or that of the `dispatcher` of a plan",
    access: 'anyone',
    options: {},
  },
  'run grant': {
    operands: '<id> <path…>',
    summary: 'Widen a claim, if `check` would accept the wider one',
    access: 'self',
    options: {
      wait: flag('If another agent has the files, queue for them'),
      timeout: valued('seconds', 'The longest wait (default 100)'),
      ...RESULT,
    },
  },
  'run release': {
    operands: '<id> <path…>',
    summary: 'Give files up, so that another agent can be granted them',
    access: 'self',
    options: RESULT,
  },
  'run show': {
    operands: '<id> <path>',
    summary: "Print a file as it was when that agent's turn began",
    access: 'anyone',
    options: {
      restore: flag('Write that over the file instead', 'self'),
      format: valued('format', 'With --restore: text (default) or json'),
    },
  },
  'run done': {
    operands: '<id>',
    summary: "End an agent's turn",
    access: 'self',
    options: {
      changed: { ...valued('path…', 'The files that it changed'), multiple: true, bare: true },
      note: valued('text', 'What the dispatcher should know'),
      force: flag('For the dispatcher: end it whatever is wrong', 'dispatcher'),
      failed: flag('For the dispatcher: end it, and keep its successors waiting', 'dispatcher'),
      ...RESULT,
    },
  },
  'run reopen': { operands: '<id>', summary: 'Hand the claim back', access: 'dispatcher', options: RESULT },
  'run audit': {
    operands: '[plan]',
    summary: 'Re-run the gates; report lost, stray and unclaimed changes',
    access: 'dispatcher',
    options: { 'no-gates': flag('Do not run the gates'), ...FINDINGS },
  },
  'run recover': { operands: '<path…>', summary: 'Put a lost edit back', access: 'holder', options: RESULT },
  'run diff': {
    operands: '<id…>',
    summary: "Print a patch of an agent's uncommitted lines, and nobody else's",
    about: WORK,
    access: 'anyone',
    options: RESULT,
  },
  'run commit': {
    operands: '<id…>',
    summary: "Commit an agent's lines, and leave everyone else's as they are",
    about: WORK,
    access: 'self',
    options: {
      message: { ...valued('text', "The commit's message (default: the agent's task)"), short: 'm', multiple: true },
      branch: valued('name', 'Commit there, and leave HEAD alone. A new branch starts at HEAD'),
      ...RESULT,
    },
  },
  'run undo': {
    operands: '<id…>',
    summary: "Take an agent's uncommitted lines out. `run recover` puts them back",
    about: WORK,
    access: 'self',
    options: RESULT,
  },
  'run report': {
    operands: '',
    summary: 'Print Markdown for a pull request: who did what and when, notes, refusals, findings',
    access: 'anyone',
    options: { format: valued('format', 'markdown (default) or json') },
  },
  'run integrate': {
    operands: '[id…]',
    summary: 'Merge finished branches one at a time, with the gates after each',
    access: 'dispatcher',
    options: RESULT,
  },
  'run end': {
    operands: '[plan]',
    summary: 'Close the run, or end one of its plans; remove the worktrees that hold nothing unsaved',
    access: 'dispatcher',
    options: RESULT,
  },
  worktree: {
    operands: '<name>',
    summary: 'Make a ready worktree for a session that has no run',
    about: `Makes <repository>.worktrees/<name> from HEAD, copies what .worktreeinclude names, runs the config's \`setup\`,
and prints the directory.`,
    access: 'dispatcher',
    options: { repo: valued('dir', 'Default: the working directory') },
  },
  guard: {
    operands: '',
    summary: 'The hook that a harness calls around each tool',
    about: `Reads a harness's hook payload on standard input. Prints a refusal or a notice in that harness's JSON, or nothing.
\`lint-briefs install\` sets it up.`,
    access: 'dispatcher',
    options: {
      ...MODES,
      format: valued('format', "json prints the refusal's kind and fields too"),
    },
  },
} as const satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof COMMANDS;

const isCommand = (name: string): name is CommandName => Object.hasOwn(COMMANDS, name);

/** The command that a line names, and the rest of it. `named` is false where it is `check` by default. */
export function splitCommandLine(argv: string[]): {
  name: CommandName;
  args: string[];
  named: boolean;
  wantsHelp: boolean;
} {
  const words =
    [2, 1].find(
      (length) => argv.length >= length && !argv[0]?.includes(' ') && isCommand(argv.slice(0, length).join(' ')),
    ) ?? 0;
  const name = words ? (argv.slice(0, words).join(' ') as CommandName) : 'check';
  const { options }: CommandSpec = COMMANDS[name];
  const isBare = (arg: string, next = '--'): boolean =>
    arg.startsWith('--') && !!options[arg.slice(2)]?.bare && next.startsWith('--');
  const args = argv.slice(words).map((arg, n, all) => (isBare(arg, all[n + 1]) ? `${arg}=` : arg));
  return { name, args, named: words > 0, wantsHelp: args.includes('--help') || args.includes('-h') };
}

/** As much of a line as the guard needs, however wrong the line is. */
export function skimCommandLine(argv: string[]): { name?: CommandName; operands: string[]; access: Access } {
  const { name, args, wantsHelp } = splitCommandLine(argv);
  if (wantsHelp) return { operands: [], access: 'anyone' };
  const { options, access }: CommandSpec = COMMANDS[name];
  const { values, positionals } = process.getBuiltinModule('node:util').parseArgs({ args, options, strict: false });
  // A verb that cannot be told, as one from a variable, could be any.
  const otherwise = name === 'run' && positionals.length ? 'dispatcher' : access;
  return {
    name,
    operands: positionals,
    access: Object.keys(values).flatMap((key) => options[key]?.access ?? [])[0] ?? otherwise,
  };
}
