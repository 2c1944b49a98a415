import { unique, uniqueBy } from '../../base/collections.ts';
import type { Finding } from '../../base/finding.ts';
import { clip } from '../../base/words.ts';
import { EVERY_RULE } from '../../generated/rules.ts';
import type { FrozenManifest } from '../../plan/frozen.ts';
import { type Progress, runShell } from '../../repo/run-command.ts';
import type { Evidence } from '../../rules/audit/evidence.ts';
import { lintRun } from '../../rules/lint.ts';
import type { Rule } from '../../rules/rule.ts';
import { gatherEvidence } from '../audit/evidence.ts';
import { openRun, type Run } from '../state/run.ts';
import { manifestNamed } from './typed-paths.ts';

export interface AuditOptions {
  cwd?: string;
  /** One plan of several, by its path. The gates and reports of the others are left out. */
  plan?: string;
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

const auditOf = (rule: string): Rule['audit'] => EVERY_RULE.find(({ id }) => id === rule)?.audit;

function runGates({ dir, plan }: Run, manifests: FrozenManifest[], progress?: Progress): Evidence['failedGates'] {
  const gates = uniqueBy(
    manifests.flatMap((manifest) => manifest.gates),
    ({ command }) => command,
  );
  return gates.flatMap(({ command, location }, n) => {
    progress?.(`Gate ${n + 1}/${gates.length}: ${clip(command)}`);
    const failure = runShell(command, plan.root, `${dir}/output/gate-${n + 1}.log`);
    return failure ? { location, failure } : [];
  });
}

/** Compares the tree with the plan and with what was recorded, and runs the gates again. */
export async function auditRun({ cwd = '.', plan, gates = true, progress }: AuditOptions = {}): Promise<AuditResult> {
  const run = openRun(cwd);
  const named = plan === undefined ? undefined : manifestNamed(run, plan, cwd);
  const others = new Set(
    [...run.agents, ...run.retired].flatMap((agent) => (named && agent.plan !== named.name ? agent.id : [])),
  );
  const evidence = await gatherEvidence(run);
  const failedGates = gates ? runGates(run, named ? [named] : run.plan.manifests, progress) : [];
  const findings = (await lintRun({ ...evidence, failedGates })).filter(
    ({ rule, agents }) => !(auditOf(rule)?.ownPlanOnly && agents.every((id) => others.has(id))),
  );
  // A finding about a whole file shows none of it: a stray file may hold anything.
  const quoted = findings.filter(
    ({ rule, location }) => auditOf(rule)?.quotesLines || location.endColumn > location.column,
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
    notes: run.agents
      .filter(({ id }) => !others.has(id))
      .flatMap(({ id, turn }) => (turn.handover?.note ? { agent: id, note: turn.handover.note } : [])),
    unmerged: evidence.branches
      .filter(({ agent, merged }) => !merged && agent.turn.state === 'done' && !others.has(agent.id))
      .map(({ agent }) => agent.id),
  };
}
