import { uniqueBy } from '../base/collections.ts';
import type { Config } from '../base/config.ts';
import { anyHolds, isFileGlob } from '../base/globs/glob.ts';
import { narrow, type Text } from '../base/source.ts';
import type { Isolation, Task } from '../formats/manifest.ts';
import { plannedScopes, plannedView } from '../ownership/conflicts/commands.ts';
import type { CommandConflict } from '../ownership/conflicts/conflict.ts';
import { judge } from '../ownership/judge.ts';
import type { Claim, Claimant } from '../ownership/owner.ts';
import type { Ownership } from '../ownership/ownership.ts';
import type { Repo } from '../repo/repo.ts';
import { analyse } from '../shell/analyse.ts';
import { effectsOf } from '../shell/effects.ts';
import { commandsInText } from '../shell/in-text.ts';
import { commandTable } from '../shell/table.ts';
import { filesReached, reachedBy } from '../shell/targets.ts';
import type { ClassEvidence } from './classify.ts';
import type { PlannedCommand } from './plan.ts';

export interface CommandReader {
  listed(commands: Text[], id: string, isolation: Isolation): PlannedCommand[];
  inProse(task: Pick<Task, 'text' | 'lines'>, id: string, isolation: Isolation): PlannedCommand[];
  evidenceOf(
    commands: PlannedCommand[],
    claims: Claim[],
    id: string,
    isolation: Isolation,
  ): Pick<ClassEvidence, 'writingCommand' | 'sweepingCommand' | 'tidiesOnly'>;
  /** The context's commands that some agent may not run. */
  judgeContext(context: Text, agents: Claimant[], ownership: Ownership): CommandConflict[];
}

export function createCommandReader(repo: Repo, config: Config): CommandReader {
  const table = commandTable(config.commands);
  const effects = (command: string, id: string, isolation: Isolation): PlannedCommand['effects'] =>
    analyse(command, { view: plannedView(repo, id, isolation), rows: config.commands });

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
      const view = plannedView(repo, id, isolation);
      const evidence: ReturnType<CommandReader['evidenceOf']> = {};
      for (const { action, target, command, formats } of commands.flatMap((planned) =>
        effectsOf(planned.effects, 'write'),
      )) {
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
          evidence.tidiesOnly !== false && !!formats && files.every((file) => anyHolds(claims, file));
      }
      return evidence;
    },

    judgeContext(context, agents, ownership) {
      const scopeOf = plannedScopes(repo);
      // Claims differ from agent to agent, and a wide command's verdict only with these.
      const samples = uniqueBy(agents, (agent) => `${agent.isolation} ${ownership.isAlone(agent)}`);
      const refused = samples.flatMap((agent) =>
        reader.inProse({ text: context }, agent.id, agent.isolation).flatMap((command): CommandConflict | [] => {
          const violation = judge(command.effects, { ...scopeOf(ownership, agent), examples: [] });
          return violation ? { kind: 'command', agents: [agent], command, violation } : [];
        }),
      );
      return uniqueBy(refused, ({ command }) => command.text.value);
    },
  };
  return reader;
}
