import { unique } from '../../base/collections.ts';
import type { Finding } from '../../base/finding.ts';
import { code } from '../../base/quote.ts';
import { clip } from '../../base/words.ts';
import { describeOutput, type Progress, runShell } from '../../repo/run-command.ts';
import { EVERY_RULE } from '../../rules/lint.ts';
import { isSilenced } from '../../rules/rule.ts';
import { claims } from '../audit/checks/claims.ts';
import { lostUpdates } from '../audit/checks/lost-updates.ts';
import { mixedCommits, unkeptFiles } from '../audit/checks/record.ts';
import { removedTests } from '../audit/checks/removed-tests.ts';
import { unfinishedAgents, unreportedChanges, unverifiedSweeps } from '../audit/checks/reports.ts';
import { abandonedWork, configDrift, droppedCommits, duplicateNumbers } from '../audit/checks/repository.ts';
import { gatherEvidence } from '../audit/evidence.ts';
import type { AuditReport, Check } from '../audit/report.ts';
import { openRun, type Run } from '../state/run.ts';

export interface AuditOptions {
  cwd?: string;
  /** Default: true. */
  gates?: boolean;
  progress?: Progress;
}

export interface AuditResult {
  root: string;
  findings: Finding[];
  notes: { agent: string; note: string }[];
  /** Finished agents whose branches the main checkout lacks, and so its gates have not seen. */
  unmerged: string[];
  /** Files with work that its own writer or the dispatcher seems to have dropped on purpose. `run recover` can bring that back too. */
  dropped: string[];
  /** The files of the findings that may be quoted. */
  quotable: string[];
}

const CHECKS: Check[] = [
  lostUpdates,
  mixedCommits,
  unkeptFiles,
  droppedCommits,
  abandonedWork,
  claims,
  unreportedChanges,
  unfinishedAgents,
  unverifiedSweeps,
  removedTests,
  configDrift,
  duplicateNumbers,
];

function runGates({ dir, plan }: Run, progress?: Progress): AuditReport[] {
  return plan.gates.flatMap(({ command, location }, n) => {
    progress?.(`Gate ${n + 1}/${plan.gates.length}: ${clip(command)}`);
    const failure = runShell(command, plan.root, `${dir}/output/gate-${n + 1}.log`);
    return failure
      ? {
          rule: 'gate-failed',
          message: `The gate ${code(clip(command))} ${failure.how}.`,
          help: `Give the failure an owner. ${describeOutput(failure)}`,
          location,
        }
      : [];
  });
}

function toFindings(run: Run, reports: AuditReport[]): Finding[] {
  const allowed = new Set(run.agents.flatMap(({ id, allow }) => allow.map(({ rule }) => `${id} ${rule}`)));
  return reports.flatMap(
    ({ rule, severity, mutual, message, help, agents = [], paths = [], location, related = [] }) => {
      const configured = run.plan.config.rules[rule];
      const allowing = agents.filter((id) => allowed.has(`${id} ${rule}`));
      if (configured === 'off' || isSilenced({ agents, mutual }, allowing.length)) return [];
      const usual = EVERY_RULE.find(({ id }) => id === rule)?.severity ?? 'error';
      return { rule, severity: configured ?? severity ?? usual, message, help, agents, paths, location, related };
    },
  );
}

/** Compares the tree with the plan and with what was recorded, and runs the gates again. */
export async function auditRun({ cwd = '.', gates = true, progress }: AuditOptions = {}): Promise<AuditResult> {
  const run = openRun(cwd);
  // Gathered before the gates, whose own output is nobody's change.
  const evidence = await gatherEvidence(run);
  const reports: AuditReport[] = [];
  for (const check of CHECKS) reports.push(...(await check(evidence)));
  if (gates) reports.push(...runGates(run, progress));
  const findings = toFindings(run, reports);
  // A finding about a whole file shows none of it: a stray file may hold anything.
  const quoted = findings.filter(
    ({ rule, location }) => rule === 'lost-update' || location.endColumn > location.column,
  );
  const places = quoted.flatMap(({ location, related }) => [location, ...related]);
  return {
    root: run.plan.root,
    findings,
    dropped: unique(
      evidence.losses.flatMap(({ verdict, path, work }) =>
        verdict === 'dropped' && (work.writer.how || work.owners?.length) ? path : [],
      ),
    ),
    quotable: unique(places.map(({ file }) => file)).filter((file) => !evidence.isSecret(file)),
    notes: run.agents.flatMap(({ id, turn }) => (turn.handover?.note ? { agent: id, note: turn.handover.note } : [])),
    unmerged: evidence.branches
      .filter(({ agent, merged }) => !merged && agent.turn.state === 'done')
      .map(({ agent }) => agent.id),
  };
}
