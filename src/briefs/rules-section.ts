// The rules that apply to one agent, each with its method.

import { code, shellWord } from '../base/quote.ts';
import { codeList } from '../base/words.ts';
import { shareTree } from '../ownership/owner.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import { bullets, section } from './markdown.ts';
import { type BriefSetting, submoduleOf, verbOf } from './setting.ts';

const NAMES_A_LINE = /\blines? ~?#?\d+|\.\w+:\d+\b|\bL\d+\b/i;
const FROM_HEAD = 'Read earlier content with `git show HEAD:<path>`';

/** Where an agent finds a file as it was, given the agents that wrote in its tree before it. */
function method(agent: PlannedAgent, earlier: string[], runCommand: string | undefined): string {
  if (!earlier.length) return `${FROM_HEAD}.`;
  const after = `You come after ${codeList(earlier)}`;
  const head = '`git show HEAD:<path>` lacks any uncommitted work of theirs.';
  if (!agent.writes.length) return `${after}, so read the working tree, as ${head}`;
  return runCommand
    ? `${after}, so read earlier content with ${verbOf(runCommand, `show ${agent.id} <path>`)}, as ${head}`
    : `${after}, so before your first edit, copy your files to a directory from \`mktemp -d\`, and read earlier content there, as ${head}`;
}

function baseline(agent: PlannedAgent, earlier: string[], runCommand: string | undefined): string {
  return agent.isolation === 'worktree'
    ? `**Baseline.** ${FROM_HEAD}, in your worktree. Never use \`git stash\`: all worktrees share one stash.`
    : `**Baseline.** ${method(agent, earlier, runCommand)} Never use \`git stash\`, \`git checkout -- .\`, \`git reset\` or \`git clean\`: they take other agents’ work with them. A baseline is read, never written over a file.`;
}

function stayInFiles({ id, op }: PlannedAgent, runCommand: string | undefined): string {
  return runCommand && op !== 'read-only'
    ? `**Stay in your files.** Ask for another with ${verbOf(runCommand, `grant ${id} <path>`)} (\`--wait\` queues for a held one); if refused, stop and report it. ${verbOf(runCommand, `release ${id} <path>`)} gives one up.`
    : '**Stay in your files.** If the task needs a change outside the list, stop and report it.';
}

/** A commit with no paths takes whatever a sibling has staged, and some hooks stash whatever is not staged. */
function committing(id: string, runCommand: string | undefined): string {
  return `**Do not commit** unless your task says so, and then ${
    runCommand
      ? `with ${verbOf(runCommand, `commit ${id} -m "<message>"`)}`
      : 'by name, and only if no commit hook stashes: `git add <path> && git commit -m "<message>" -- <path>`'
  }.`;
}

export function rulesSection(agent: PlannedAgent, plan: Plan, setting: BriefSetting): string {
  const { runCommand } = setting;
  const [shared, writes] = [agent.isolation === 'shared', agent.op !== 'read-only'];
  const crowded = plan.ownership.besides(agent).some((other) => shareTree(agent, other) && other.writes.length);
  const earlier = plan.agents
    .filter((other) => plan.order.before(other, agent) && other.writes.length && shareTree(agent, other))
    .map(({ id }) => id);
  const submodule = earlier.length ? undefined : submoduleOf(agent, setting);
  return section(
    'Rules',
    bullets([
      baseline(agent, earlier, runCommand),
      submodule &&
        `**In a submodule,** ask its own git: ${code(`git -C ${shellWord(submodule)} show HEAD:<path inside it>`)}.`,
      stayInFiles(agent, runCommand),
      shared &&
        `**The tree is shared.** Leave others’ changes in \`git status\` alone. If a check fails on another’s file, ${crowded ? 'which may be half edited, ' : ''}verify that read-only and report it; do not fix it.${writes ? ' Re-read your edits before you report.' : ''}`,
      shared && writes && committing(agent.id, runCommand),
      writes &&
        agent.tasks.some(({ text }) => NAMES_A_LINE.test(text.value)) &&
        '**A line number is one example.** Search the whole file for the same pattern (`grep -n <pattern> <path>`), and paste the output back.',
      `**Others’ files** may ${shared ? 'be changing' : 'change before your branch is merged'}. Report what you see in them; if you describe them in a file, write “as of commit …”.`,
    ]),
  );
}
