import { FORMATS } from '../formats/formats.ts';

const READING = `  --from <format>     Override the guess: ${Object.keys(FORMATS).join(', ')}
  --parallel          For a sequential plan, use the waves that it could safely run in
  --config <file>     Use this instead of lint-briefs.config.{json,yaml}`;

export const HELP: Record<string, string> = {
  '': `lint-briefs: find where parallel coding agents would collide, before they do.

Usage: lint-briefs [command] [options]

  check [path…]       Lint plans (the default command)
  plan [path]         Show waves, classes and claims
  compile [path]      Write a brief for each agent
  explain [rule]      Print a rule's page, or list the rules
  init [file]         Write a starter manifest
  install <what>      Add a hook or the skill: git, claude, codex, skill
  uninstall <what>    Take it out again
  run <verb>          Enforce a plan while its agents work, and audit the result
  worktree <name>     Make a ready worktree for a session that has no run
  guard               The hook that a harness calls around each tool

\`lint-briefs <command> --help\` gives a command's options.
Exit codes: 0 no errors, 1 findings that are errors, 2 the tool could not do its job.
`,
  check: `Usage: lint-briefs [check] [path…]

A path is a manifest, another tool's plan, a folder of either, or - for standard input.
With no path: every dispatch.* and *.dispatch.* (md, yaml, yml, json) in the repository.

  --fix               Add \`after\` links and test assignments that clear the errors
  --staged            Judge the staged text of the staged manifests
  --strict            Exit 1 on warnings too
  --format <format>   text (default), json, sarif or github
${READING}
`,
  plan: `Usage: lint-briefs plan [path]

  --format <format>   text (default), json or mermaid
${READING}
`,
  compile: `Usage: lint-briefs compile [path]

Writes nothing if the plan has an error.

  --out <dir>         Default: briefs, .claude/agents or .codex/agents, by target
  --target <target>   markdown (default), claude or codex
  --check             Write nothing; exit 1 if the briefs are out of date
  --strict            Stop on warnings too
${READING}
`,
  explain: 'Usage: lint-briefs explain [rule]\n',
  init: `Usage: lint-briefs init [file]

  --format <format>   yaml (default), markdown or json; else by the file's extension
  --from-plan <path>  Convert another tool's plan
${READING}
`,
  install: `Usage: lint-briefs install <what>
       lint-briefs uninstall <what>

  git                 A pre-commit hook that checks staged manifests
  claude, codex       The guard, as that harness's hook around each tool
  skill               A skill that teaches a lead agent to use lint-briefs

  --one-writer        With claude or codex: also guard sessions that have no manifest
  --target <harness>  With skill: claude (default) or codex
`,
  run: `Usage: lint-briefs run <verb>

  start [path]        Freeze the plan, write briefs, make worktrees. Again: take in an edited manifest
                        --target markdown|claude|codex
  status              Who is working, who waits on whom, what was refused
                        --format text|json, --wait, --timeout <seconds>
  join <id>           Say which agent you are
  grant <id> <path…>  Widen a claim, if that collides with nobody
  show <id> <path>    Print a file as it was when that agent's turn began
                        --restore writes that over the file instead
  done <id>           End an agent's turn
                        --changed <path…>, --note <text>; for the dispatcher --force, --failed
  reopen <id>         Hand the claim back
  audit               Re-run the gates; report lost, stray and unclaimed changes
                        --format text|json|sarif|github, --strict, --no-gates
  recover <path…>     Put a lost edit back
  integrate [id…]     Merge finished branches one at a time, with the gates after each
  end                 Close the run; remove the worktrees that hold nothing unsaved
`,
  worktree: `Usage: lint-briefs worktree <name>

Makes <repository>.worktrees/<name> from HEAD, copies what .worktreeinclude names, runs the
config's \`setup\`, and prints the directory.

  --repo <dir>        Default: the working directory
`,
  guard: `Usage: lint-briefs guard [--one-writer]

Reads a harness's hook payload on standard input. Prints a refusal in that harness's JSON, or nothing.
\`lint-briefs install claude\` and \`install codex\` set it up.

  --one-writer        With no run open, let only the oldest live session write in a clone
`,
};
