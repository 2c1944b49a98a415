import { uniqueBy } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { isOneReport } from '../../ownership/conflicts/read-only.ts';
import { type ClassEvidence, sweepEvidence } from '../../plan/classify.ts';
import type { Rule } from '../rule.ts';

function writesAnyway(evidence: ClassEvidence): string | undefined {
  const { writingCommand, deletes, existing, created, patterns } = evidence;
  if (writingCommand) return `it runs ${code(clip(writingCommand))}, which writes`;
  if (deletes) return 'it has `deletes`';
  return isOneReport([...existing, ...created], patterns.length) ? undefined : 'it claims more than one report file';
}

function understatement(evidence: ClassEvidence): string | undefined {
  if (evidence.declared === 'read-only') return writesAnyway(evidence) ?? sweepEvidence(evidence);
  if (!evidence.declared || evidence.declared === 'sweep') return undefined;
  // A replacement in one named file is a targeted edit, and an agent may format the files that it wrote.
  const many = evidence.patterns.some(({ matches }) => matches > 1);
  return sweepEvidence({
    ...evidence,
    find: evidence.find && (many || evidence.existing.length > 1),
    sweepingCommand: evidence.tidiesOnly ? undefined : evidence.sweepingCommand,
  });
}

export const rule: Rule = {
  id: 'operation-mismatch',
  severity: 'error',
  summary: 'The declared class understates what the task does.',
  conflicts: ({ conflicts }) =>
    conflictsOf(conflicts, 'read-only').map(({ agents: [{ id, at }] }) => ({
      message: `${code(id)} is read-only, and may have one report file and nothing else.`,
      help: 'Give the change to an agent that writes.',
      at,
      agents: [id],
    })),
  check: ({ agents }) =>
    agents.flatMap((agent) =>
      uniqueBy(
        agent.tasks.filter(({ evidence }) => understatement(evidence)),
        ({ declaredAt }) => declaredAt,
      ).map((task) => ({
        message: `${code(agent.id)} is declared ${code(task.op)}, but ${understatement(task.evidence)}.`,
        help:
          task.op === 'read-only'
            ? 'Move the files that it only looks at to `reads` and use check-only commands, or remove `op` and claim what it writes.'
            : 'Say `op: sweep`, or remove `op`.',
        at: task.declaredAt ?? agent.at,
        agents: [agent.id],
      })),
    ),
};
