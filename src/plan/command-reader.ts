import { once, uniqueBy } from '../base/collections.ts';
import type { Config } from '../base/config.ts';
import { anyHolds, isFileGlob } from '../base/globs/glob.ts';
import { below, child, isAbsolute, isWithin, worktreesDir } from '../base/paths.ts';
import { narrow, type Text } from '../base/source.ts';
import { hasOwnDatabase, type Isolation, type Task } from '../formats/manifest.ts';
import { judge, type Scope } from '../ownership/judge.ts';
import type { Repo, RepoView } from '../repo/repo.ts';
import { analyse } from '../shell/analyse.ts';
import { stashingHook } from '../shell/commit-hooks.ts';
import { effectsOf } from '../shell/effects.ts';
import { commandsInText } from '../shell/in-text.ts';
import { commandTable } from '../shell/table.ts';
import { filesReached, reachedBy } from '../shell/targets.ts';
import type { Evidence } from './classify.ts';
import { besides, type Claim, isAlone, type Plan, type PlannedAgent, type PlannedCommand } from './plan.ts';

export interface CommandReader {
  listed(commands: Text[], id: string, isolation: Isolation): PlannedCommand[];
  inProse(task: Pick<Task, 'text' | 'lines'>, id: string, isolation: Isolation): PlannedCommand[];
  evidenceOf(
    commands: PlannedCommand[],
    claims: Claim[],
    id: string,
    isolation: Isolation,
  ): Pick<Evidence, 'writingCommand' | 'sweepingCommand' | 'tidiesOnly'>;
  /** Sets the refusal of each command, once every claim is known. */
  judgeAll(plan: Draft): void;
  judgeContext(context: Text, plan: Draft): Plan['refusedInContext'];
}

type Draft = Pick<Plan, 'agents' | 'dispatcher' | 'order'>;

const REWRITER = /^(?:g?sed|perl|ruby|g?awk|sd|jscodeshift|codemod|ast-grep|sg|comby|fastmod)\b/;

/** The tree as an agent will see it. A worktree has the same files in another place. */
function viewFor(repo: Repo, id: string, isolation: Isolation): RepoView {
  if (isolation === 'shared') return repo;
  const root = child(worktreesDir(repo.root), id);
  function real(path: string): string {
    const inside = isAbsolute(path) ? (isWithin(root, path) ? below(root, path) : undefined) : path;
    // A new worktree has no link to anyone's dependencies.
    if (inside !== undefined) return inside.includes('node_modules') ? inside : repo.real(inside);
    const elsewhere = repo.real(path);
    return isAbsolute(elsewhere) ? elsewhere : child(repo.root, elsewhere);
  }
  return { ...repo, root, real };
}

export function createCommandReader(repo: Repo, config: Config): CommandReader {
  const table = commandTable(config.commands);
  const hook = once(() => stashingHook(repo, repo.history.commitHook()));
  const effects = (command: string, id: string, isolation: Isolation): PlannedCommand['effects'] =>
    analyse(command, { view: viewFor(repo, id, isolation), rows: config.commands });

  function scopeOf(agent: PlannedAgent, plan: Draft): Scope {
    const worktree = agent.isolation === 'worktree';
    return {
      view: viewFor(repo, agent.id, agent.isolation),
      claims: agent.writes,
      siblings: besides(plan, agent).flatMap((other) => other.writes),
      worktree,
      alone: isAlone(plan, agent),
      otherCheckouts: [worktreesDir(repo.root), ...(worktree ? [repo.root] : [])],
      ownDatabase: hasOwnDatabase(agent.spec),
      stashingHook: hook,
    };
  }

  const reader: CommandReader = {
    listed: (commands, id, isolation) =>
      commands.map((text) => ({ text, inProse: false, effects: effects(text.value, id, isolation) })),
    inProse: ({ text, lines }, id, isolation) =>
      commandsInText(text.value, table, lines).map(({ written, command }) => ({
        text: { value: written, at: narrow(narrow(text.at, written), written.split('\n', 1)[0] as string) },
        inProse: true,
        effects: effects(command, id, isolation),
      })),

    evidenceOf(commands, claims, id, isolation) {
      const view = viewFor(repo, id, isolation);
      const evidence: ReturnType<CommandReader['evidenceOf']> = {};
      for (const { action, target, command } of commands.flatMap((planned) => effectsOf(planned.effects, 'write'))) {
        const reached = target && action !== 'stage' ? reachedBy(target, view) : undefined;
        if (!reached || reached.outside) continue;
        const byPattern = reached.sets.some(({ glob }) => !isFileGlob(glob));
        const files = filesReached(reached, view);
        // Writing its own new report, or an ignored file, does not make a reviewer a writer.
        const report =
          !byPattern &&
          !view.kind(reached.base) &&
          (anyHolds(claims, reached.base) || action === 'delete' || view.ignored(reached.base));
        if (!report && (files.length || action === 'edit')) evidence.writingCommand ??= command;
        if (action !== 'edit' || !byPattern || files.length < 2) continue;
        evidence.sweepingCommand ??= command;
        evidence.tidiesOnly =
          evidence.tidiesOnly !== false && !REWRITER.test(command) && files.every((file) => anyHolds(claims, file));
      }
      return evidence;
    },

    judgeAll(plan) {
      for (const agent of plan.agents.filter(({ commands }) => commands.some((command) => command.effects.length))) {
        const scope = scopeOf(agent, plan);
        for (const command of agent.commands) command.refusal = judge(command.effects, scope);
      }
    },

    judgeContext(context, plan) {
      // Claims differ from agent to agent, and a wide command's verdict only with these.
      const samples = uniqueBy(plan.agents, (agent) => `${agent.isolation} ${isAlone(plan, agent)}`);
      const refused = samples.flatMap((agent) =>
        reader.inProse({ text: context }, agent.id, agent.isolation).flatMap((command) => {
          const refusal = judge(command.effects, { ...scopeOf(agent, plan), examples: [] });
          return refusal ? { agent, command: { ...command, refusal } } : [];
        }),
      );
      return uniqueBy(refused, ({ command }) => command.text.value);
    },
  };
  return reader;
}
