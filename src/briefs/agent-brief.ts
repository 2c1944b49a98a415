import { unique } from '../base/collections.ts';
import { anyHolds } from '../base/globs/glob.ts';
import { isWithin } from '../base/paths.ts';
import { code, fence, shellWord } from '../base/quote.ts';
import { clip, list } from '../base/words.ts';
import { shareTree } from '../ownership/owner.ts';
import type { Plan, PlannedAgent, PlannedTask } from '../plan/plan.ts';
import { grepBack } from './grep-back.ts';
import { bullets, claimItems, oneLine, paragraphs, prose, section } from './markdown.ts';
import { placed } from './needs.ts';
import { type Allotment, allotmentOf, assignments, type BriefSetting, MAIN_CHECKOUT } from './setting.ts';

const NAMES_A_LINE = /\blines? ~?#?\d+|\.\w+:\d+\b|\bL\d+\b/i;
const MOST_LEFT_TESTS = 12;

function literal(label: string, text: string): string {
  return text.includes('\n') || text !== text.trim()
    ? `${label}:\n\n${fence(text)}`
    : `${label}: ${text ? code(text) : 'nothing'}`;
}

function describeTask({ text, find, replace }: PlannedTask, earlier: PlannedTask | undefined): string {
  const fresh = find && find !== earlier?.find;
  return paragraphs(
    prose(text.value),
    fresh && literal('Find, literally', find.value),
    fresh && replace && literal('Replace with', replace.value),
  );
}

function tasks({ tasks: all, spec, commands }: PlannedAgent, place: Allotment): string {
  const described = all.map((task, n) =>
    paragraphs(all.length > 1 && `### Task ${n + 1}`, describeTask(task, all[n - 1])),
  );
  const listed = commands.filter(({ inProse }) => !inProse).map(({ text }) => placed(text.value, place));
  return section(
    all.length > 1 ? 'Tasks' : 'Task',
    ...described,
    spec.symbols.length &&
      `You change ${list(
        spec.symbols.map(({ value }) => code(value)),
        20,
      )}, and every use of ${spec.symbols.length > 1 ? 'them' : 'it'}.`,
    listed.length && paragraphs('Commands to run:', fence(listed.join('\n'), 'sh')),
  );
}

function ownership(agent: PlannedAgent, plan: Plan): string {
  const forTests = agent.writes.filter(({ via }) => via === 'tests' || via === 'cover');
  const owned = agent.writes.filter((claim) => !forTests.includes(claim));
  const left = plan.tests.filter(
    ({ path, covers }) => covers.some((cover) => cover.agent === agent) && !anyHolds(agent.writes, path),
  );
  const leftItems = left
    .slice(0, MOST_LEFT_TESTS)
    .map(
      ({ path, owners }) =>
        `${code(path)}${owners.length ? ` (${list(owners.map(({ id }) => code(id)))} owns it)` : ''}`,
    );
  const afterwards = plan.afterwards.filter(({ glob }) => !anyHolds(agent.writes, glob.base));
  const readOnly = agent.op === 'read-only';
  const lead = readOnly
    ? 'You are read-only: change no source. Your one permitted output is:'
    : 'You may change these, and nothing else:';
  return section(
    'Files',
    owned.length
      ? paragraphs(lead, bullets(claimItems(owned)))
      : !forTests.length &&
          `${readOnly ? 'You are read-only: change no file. Give your findings in your report.' : 'No files are listed for you. Ask the dispatcher before you change any.'}`,
    forTests.length && paragraphs('Tests that are yours to edit:', bullets(claimItems(forTests))),
    left.length &&
      paragraphs(
        'These tests cover your files too. Run them, but leave them; report any change they need:',
        bullets([
          ...leftItems,
          left.length > MOST_LEFT_TESTS &&
            `and any other test that is not listed as yours (${left.length - MOST_LEFT_TESTS} more cover your files)`,
        ]),
      ),
    agent.reads.length && paragraphs('You read:', bullets(claimItems(agent.reads))),
    !readOnly &&
      afterwards.length &&
      `The dispatcher updates ${list(unique(afterwards.map(({ text }) => code(text))), 20)} afterwards. Leave ${afterwards.length > 1 ? 'them' : 'it'}, and report exactly what you need there. Write your own files as if that were done.`,
  );
}

function workplace(agent: PlannedAgent, plan: Plan, setting: BriefSetting): string {
  const { worktree, env } = allotmentOf(agent, plan, setting);
  const named = agent.spec.uses.filter(({ value }) => value.toLowerCase() !== 'port').map(({ value }) => code(value));
  const where = worktree
    ? `Work only in the worktree ${code(worktree.dir)}${setting.runCommand ? '' : ` (${code(MAIN_CHECKOUT)} is the first path that \`git worktree list\` prints)`}, on the branch ${code(worktree.branch)}, which starts from ${code(worktree.base)}${worktree.merged ? ' with the work that you come after merged in' : ''}. Your shell may start elsewhere, so give tools full paths below that directory. Run git as ${code(`git -C ${shellWord(worktree.dir)}`)}, and never after a \`cd\`, which would need approval. Begin other commands with ${code(`cd ${shellWord(worktree.dir)} &&`)}.`
    : `Work only in the worktree that you are started in, on its branch. It should start from ${code(plan.manifest.base?.value ?? 'HEAD')} of the main checkout; if it lacks what the task describes, stop and report it.`;
  return section(
    'Where you work',
    agent.isolation === 'worktree' &&
      `${where} Commit your work there${worktree ? `: ${code(`git -C ${shellWord(worktree.dir)} add <path> … && git -C ${shellWord(worktree.dir)} commit -m "<message>"`)}` : ''}. Never merge, and never enter another tree.`,
    Object.keys(env).length &&
      `These are yours alone. Put them, in this order, before each program that needs them: ${code(assignments(env))}.`,
    named.length && `You have the use of ${list(named, 20)}.`,
  );
}

function laterWave(agent: PlannedAgent, plan: Plan, { runCommand }: BriefSetting): string | undefined {
  const earlier = plan.agents.filter(
    (other) => plan.order.before(other, agent) && other.writes.length && shareTree(agent, other),
  );
  if (!earlier.length) return undefined;
  const method = runCommand
    ? `${code(`${runCommand} run show ${agent.id} <path>`)} prints a file as it was when your turn began.`
    : 'Before your first edit, copy the files that you will change to a directory from `mktemp -d`, and use that as your baseline.';
  return `**You come after ${list(earlier.map(({ id }) => code(id)))}.** \`HEAD\` lacks whatever they have not committed, so restoring a file from it would erase their work. ${agent.writes.length ? method : 'Read the working tree.'}`;
}

function rules(agent: PlannedAgent, plan: Plan, setting: BriefSetting): string {
  const crowded = plan.ownership.besides(agent).some((other) => shareTree(agent, other) && other.writes.length);
  const writes = agent.op !== 'read-only';
  const submodule = setting.submodules?.findLast((dir) => agent.files.some((file) => isWithin(dir, file)));
  const grant =
    setting.runCommand && writes
      ? ` ask with ${code(`${setting.runCommand} run grant ${agent.id} <path>`)}; if that is refused,`
      : '';
  return section(
    'Rules',
    bullets([
      `**Baseline.** Read earlier content with \`git show HEAD:<path>\`${agent.isolation === 'worktree' ? ', in your worktree' : ''}. Never use \`git stash\`, \`git checkout -- .\`, \`git reset\` or \`git clean\`: they take other agents’ work with them. A baseline is read, never written over a file.`,
      submodule &&
        `**In a submodule,** ask its own git: ${code(`git -C ${shellWord(submodule)} show HEAD:<path inside it>`)}.`,
      laterWave(agent, plan, setting),
      `**Stay in your files.** If the task needs a change outside the list,${grant} stop and report it.`,
      agent.isolation === 'shared' &&
        `**The tree is shared.** Other changes in \`git status\` are a sibling’s: leave them. ${crowded ? 'A check may go red on a file that a sibling is halfway through. ' : ''}If a check fails on a file that is not yours, verify that read-only and report it; do not fix it.${writes ? ' Re-read your own edits before you report.' : ''}`,
      writes &&
        agent.tasks.some(({ text }) => NAMES_A_LINE.test(text.value)) &&
        '**A line number is one example.** Search the whole file for the same pattern (`grep -n <pattern> <path>`), and paste the output back.',
      '**Others’ files.** Report what you see in them to the dispatcher. They may be changing, so if you describe them in a file, write “as of commit …”.',
    ]),
  );
}

/** The whole of what an agent is told. `planFiles` are the manifests and briefs, which no sweep is to count. */
export function agentBrief(agent: PlannedAgent, plan: Plan, setting: BriefSetting, planFiles: string[]): string {
  const { name, context, gates } = plan.manifest;
  const { runCommand } = setting;
  return paragraphs(
    `# ${agent.id}`,
    `You are the agent ${code(agent.id)}${name ? ` in “${oneLine(name)}”` : ''}. Paths are relative to the root of the repository.`,
    runCommand && `First run ${code(`${runCommand} run join ${agent.id}`)}.`,
    section('Context', context && prose(context)),
    tasks(agent, allotmentOf(agent, plan, setting)),
    ownership(agent, plan),
    workplace(agent, plan, setting),
    rules(agent, plan, setting),
    grepBack(
      agent,
      planFiles,
      setting.submodules ?? [],
      setting.runCommand && (allotmentOf(agent, plan, setting).worktree?.dir ?? setting.root),
    ),
    section(
      'Report',
      agent.op !== 'read-only' &&
        gates.length &&
        `The dispatcher will run ${list(
          gates.map(({ value }) => code(clip(value))),
          5,
        )} on the finished work.`,
      'End by listing the files you changed, or say that you changed none.',
      runCommand &&
        `Last of all, run ${code(`${runCommand} run done ${agent.id}${agent.writes.length ? ' --changed <path> …' : ''} --note "<what the dispatcher should know>"`)}.`,
    ),
  );
}
