import { unique } from '../base/collections.ts';
import { code, fence, shellWord } from '../base/quote.ts';
import { list } from '../base/words.ts';
import { harnessesWith } from '../harnesses/registry.ts';
import type { Owner } from '../ownership/owner.ts';
import { definitionNames } from '../plan/definition-names.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import { PLAIN_TARGET } from './definitions.ts';
import { bullets, claimItems, listed, oneLine, paragraphs, section, spelt } from './markdown.ts';
import { needsOf } from './needs.ts';
import { allotmentOf, type BriefSetting, MAIN_CHECKOUT, submoduleOf, verbOf } from './setting.ts';

/** What the dispatcher's brief takes from its manifest: all but the agents' claims, which come between these. */
export interface DispatcherOutline {
  opening: string;
  closing: string;
}

const codes = (texts: string[], most = 12): string => list(unique(texts).map(code), most);

function waves(plan: Plan, { target, runCommand }: BriefSetting): string {
  const names = definitionNames(plan.agents.map(({ id }) => id));
  const entry = ({ id, op, isolation, index }: PlannedAgent): string => {
    const after = (plan.order.after[index] ?? []).map((n) => plan.agents[n]?.id ?? '');
    const name =
      target === PLAIN_TARGET || names.get(id) === id ? '' : `, as the subagent ${code(names.get(id) ?? id)}`;
    return `   - ${code(id)} (${op}${isolation === 'worktree' ? ', in a worktree' : ''})${name}${after.length ? `, after ${codes(after)}` : ''}`;
  };
  const how =
    target === PLAIN_TARGET || runCommand
      ? `Start each agent as a general-purpose subagent, with no isolation of the harness’s own, and with the whole of its brief, \`<id>.md\`${runCommand ? ' beside this file' : ''}, as its prompt.${runCommand ? ` Briefs change, so take each from ${verbOf(runCommand, 'brief <id>')} as you start its agent or a replacement.` : ''}${target === PLAIN_TARGET ? '' : ' Its definition cannot be started in the turn that wrote it.'}`
      : 'Start each agent as the subagent of its name; its definition holds its brief. A definition cannot be started in the turn that wrote it: then start a general-purpose subagent, with the brief as its prompt.';
  return section(
    'Waves',
    `${how} Start a wave only when every agent of the one before has reported${runCommand ? `, or start each agent when ${code(`${runCommand} run status --wait`)} shows it ready` : ''}.`,
    plan.order.waves
      .map((wave, n) =>
        [
          `${n + 1}. Wave ${n + 1}`,
          ...wave.flatMap((index) => (plan.agents[index] ? entry(plan.agents[index]) : [])),
        ].join('\n'),
      )
      .join('\n'),
    '**Wait for every agent before you sum up.** A summary written while one is at work describes a tree that no longer exists.',
  );
}

function worktrees(plan: Plan, setting: BriefSetting): { making: string; removing: string } {
  const made = plan.agents.flatMap((agent) => allotmentOf(agent, plan, setting).worktree ?? []);
  if (setting.runCommand || !made.length) return { making: '', removing: '' };
  const setup = plan.manifest.setup.map(({ value }) => value).join(' && ');
  const inShell = (dir: string): string =>
    `"$(git rev-parse --show-toplevel)"${shellWord(dir.slice(MAIN_CHECKOUT.length))}`;
  const commands = made.flatMap(({ dir, branch, base }) => [
    `git worktree add --no-track -b ${shellWord(branch)} ${inShell(dir)} ${shellWord(base)}`,
    ...(setup ? [`(cd ${inShell(dir)} && ${setup})`] : []),
  ]);
  return {
    making: section(
      'Worktrees',
      '`lint-briefs run start` makes these for you. By hand, make each one when its agent is due, one at a time, and merge in the branches that it comes after:',
      fence(commands.join('\n'), 'sh'),
    ),
    removing:
      'Merge the branches one at a time, with the gates after each. Remove a worktree only when it holds nothing unsaved, ignored files included.',
  };
}

function permissions(plan: Plan, setting: BriefSetting): string {
  const needs = needsOf({
    root: setting.root,
    command: setting.runCommand,
    submodules: plan.agents.flatMap((agent) => submoduleOf(agent, setting) ?? []),
    gates: plan.manifest.gates.map(({ value }) => value),
    agents: plan.agents.map((agent) => ({
      ...allotmentOf(agent, plan, setting),
      runs: agent.commands.map(({ text }) => text.value),
    })),
  });
  const shape = harnessesWith('permissions').find(
    ({ name }) => setting.target === name || setting.target === PLAIN_TARGET,
  )?.permissions;
  return section(
    'Commands to pre-approve',
    `An agent in the background cannot answer a permission prompt.${shape ? ` Ask the user to put this into ${shape.where} before you start any.` : ''}`,
    shape
      ? fence(JSON.stringify({ permissions: shape.from(needs) }, null, 2), 'json')
      : fence(needs.commands.join('\n')),
    !shape && needs.outside.length && `They also need access to ${codes(needs.outside)}.`,
  );
}

export function outlineDispatcher(plan: Plan, setting: BriefSetting): DispatcherOutline {
  const { manifest, agents, dispatcher, afterwards } = plan;
  const { runCommand } = setting;
  const run = runCommand && ((verb: string): string => verbOf(runCommand, verb));
  const own = setting.runPlan ? ` ${shellWord(setting.runPlan)}` : '';
  const hasSharedWriters = agents.some(({ isolation, op }) => isolation === 'shared' && op !== 'read-only');
  const sweeps = agents.filter(({ op }) => op === 'sweep').map(({ id }) => id);
  const { making, removing } = worktrees(plan, setting);
  const isolated = agents.some(({ isolation }) => isolation === 'worktree');
  const opening = paragraphs(
    `# Dispatcher${manifest.name ? `: ${oneLine(manifest.name)}` : ''}`,
    making,
    waves(plan, setting),
  );
  const closing = paragraphs(
    section('Yours meanwhile', bullets(claimItems(dispatcher.writes.map(listed)))),
    section(
      'Update afterwards',
      afterwards.length && 'Once every agent has reported, edit each of these in one pass, from their reports:',
      bullets(claimItems(afterwards.map(listed))),
    ),
    permissions(plan, setting),
    section(
      'Gates',
      manifest.gates.length &&
        paragraphs(
          'Run these again yourself on the finished tree. An agent’s green run may predate a sibling’s edit.',
          fence(manifest.gates.map(({ value }) => value).join('\n'), 'sh'),
        ),
    ),
    section(
      'Closing checks',
      bullets([
        run && isolated && `${run('integrate')} has merged every branch.`,
        run && `${run(`audit${own}`)} reports no error.`,
        sweeps.length &&
          `${codes(sweeps)} pasted ${sweeps.length > 1 ? 'their grep-backs' : 'the grep-back'}, and no old text is left.`,
        '`git status --short` shows no stray files, such as editor backups or scratch scripts.',
        'Each red gate that an agent reported has an owner.',
        'The diff equals the reports: every changed file is in one, and every reported change is in the diff.',
      ]),
    ),
    section(
      'Clean up',
      bullets([
        removing,
        'Stop any server that an agent left running, by its process id.',
        run &&
          hasSharedWriters &&
          `If commits are wanted, make one for each agent, in wave order: ${run('commit <id> -m "<message>"')}. ${run('diff <id>')} shows its lines, and ${run('undo <id>')} takes them out.`,
        run && `${run('report')} prints a summary for a pull request.`,
        run
          ? `Close the run with ${run(`end${own}`)}.`
          : 'Delete these briefs, and the manifest if it was for this dispatch only.',
      ]),
    ),
  );
  return { opening, closing };
}

/** What the person or lead agent that starts the others is told. */
export function dispatcherBrief(
  { opening, closing }: DispatcherOutline,
  agents: readonly Pick<Owner, 'id' | 'isolation' | 'writes' | 'reads'>[],
): string {
  const held = agents
    .filter(({ isolation, writes, reads }) => isolation === 'shared' && writes.length + reads.length)
    .map(
      ({ id, writes, reads }) =>
        `Until ${code(id)} has reported: ${list(unique([...writes, ...reads].map(({ glob }) => spelt(glob))), 12)}`,
    );
  return paragraphs(
    opening,
    section(
      'Do not touch',
      bullets(held),
      held.length &&
        'While any agent is at work, do not stash, reset, clean, switch branches or install packages in this tree.',
    ),
    closing,
  );
}
