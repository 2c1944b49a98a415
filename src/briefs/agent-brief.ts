import { spellGlob } from '../base/globs/glob.ts';
import { code, fence, shellWord } from '../base/quote.ts';
import { clip, list } from '../base/words.ts';
import type { Plan, PlannedAgent, PlannedTask } from '../plan/plan.ts';
import { PLAIN_TARGET } from './definitions.ts';
import { type EarlierWork, earlierWork } from './earlier-work.ts';
import { type FilesOutline, filesSection, type Holdings, outlineFiles } from './files-section.ts';
import { grepBack } from './grep-back.ts';
import { oneLine, paragraphs, prose, section } from './markdown.ts';
import { placed } from './needs.ts';
import { rulesSection } from './rules-section.ts';
import { type Allotment, allotmentOf, assignments, type BriefSetting, MAIN_CHECKOUT, verbOf } from './setting.ts';

/** An agent will want to run a gate as it is printed. */
const LONGEST_GATE = 1000;

/** What an agent's brief takes from its manifest, as plain data. A run keeps it, to write the brief anew. */
export interface AgentOutline {
  id: string;
  runCommand?: string;
  opening: string;
  files: FilesOutline;
  /** How many files each of its patterns matched. */
  sizes: [pattern: string, size: number][];
  closing: string;
}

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

function report(agent: PlannedAgent, plan: Plan, { runCommand }: BriefSetting): string {
  const { gates } = plan.manifest;
  const isFollowed = plan.agents.some((other) => plan.order.before(agent, other));
  const note = `--note "<what the dispatcher${isFollowed ? ' and later agents' : ''} should know>"`;
  const done =
    runCommand && verbOf(runCommand, `done ${agent.id}${agent.writes.length ? ' --changed <path> …' : ''} ${note}`);
  return section(
    'Report',
    agent.op !== 'read-only' &&
      gates.length &&
      `The dispatcher will run ${list(
        gates.map(({ value }) => code(clip(value, LONGEST_GATE))),
        5,
      )} on the finished work.`,
    `${done ? `When finished, run ${done}. Then end` : 'End'} by listing the files you changed, or say that you changed none.`,
  );
}

/** `planFiles` are the manifests and briefs, which no sweep is to count. */
export function outlineAgent(
  agent: PlannedAgent,
  plan: Plan,
  setting: BriefSetting,
  planFiles: string[],
): AgentOutline {
  const { id } = agent;
  const { name, context } = plan.manifest;
  const { runCommand } = setting;
  const place = allotmentOf(agent, plan, setting);
  // A harness reads a definition once, so that cannot follow the run.
  const update =
    runCommand && setting.target !== PLAIN_TARGET
      ? `, and then ${verbOf(runCommand, `brief ${id}`)}, which prints this brief as it is now`
      : '';
  return {
    id,
    runCommand,
    opening: paragraphs(
      `# ${id}`,
      `You are the agent ${code(id)}${name ? ` in “${oneLine(name)}”` : ''}. Paths are relative to the root of the repository.`,
      runCommand && `First run ${verbOf(runCommand, `join ${id}`)}${update}.`,
      section('Context', context && prose(context)),
      tasks(agent, place),
    ),
    files: outlineFiles(agent, plan),
    sizes: agent.writes.filter(({ glob }) => glob.rest).map(({ glob, files }) => [spellGlob(glob), files.length]),
    closing: paragraphs(
      workplace(agent, plan, setting),
      rulesSection(agent, plan, setting),
      grepBack(agent, planFiles, setting.submodules ?? [], runCommand && (place.worktree?.dir ?? setting.root)),
      report(agent, plan, setting),
    ),
  };
}

/** The whole of what an agent is told. Only a run knows of `earlier` work. */
export function agentBrief(outline: AgentOutline, holdings: Holdings, earlier: EarlierWork): string {
  const { id, runCommand, opening, files, closing } = outline;
  return paragraphs(
    opening,
    runCommand && earlierWork(id, runCommand, earlier),
    filesSection(id, runCommand, files, holdings),
    closing,
  );
}
