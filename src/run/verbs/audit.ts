import { unique, uniqueBy } from '../../base/collections.ts';
import type { Finding } from '../../base/finding.ts';
import { clip } from '../../base/words.ts';
import { EVERY_RULE } from '../../generated/rules.ts';
import { ledgerDirs } from '../../ledger/series.ts';
import { loadConfig } from '../../pipeline.ts';
import type { FrozenManifest } from '../../plan/frozen.ts';
import { checkoutsOf, requireCheckout, statOf } from '../../repo/checkout.ts';
import { liveView } from '../../repo/live-view.ts';
import type { Repo } from '../../repo/repo.ts';
import { type Progress, runShell } from '../../repo/run-command.ts';
import type { Evidence } from '../../rules/audit/evidence.ts';
import { lintRun } from '../../rules/lint.ts';
import type { Rule } from '../../rules/rule.ts';
import { recordInUse } from '../agents/record.ts';
import { earlierLosses } from '../audit/earlier.ts';
import { gatherEvidence } from '../audit/evidence.ts';
import { filesNamedIn } from '../audit/gate-output.ts';
import { findRunDir, openRun, type Recorded } from '../state/run.ts';
import { manifestNamed } from './typed-paths.ts';

export interface AuditOptions {
  cwd?: string;
  /** One plan of several, by its path. The gates and reports of the others are left out. */
  plan?: string;
  /** Default: true. */
  gates?: boolean;
  progress?: Progress;
  /** With no run open: the command that starts lint-briefs, for advice. */
  command?: string;
}

export interface AuditResult {
  root: string;
  /** What was looked at. `since` is null if nothing is on record. `elsewhere` are other checkouts with a record of their own. */
  scope: { run: boolean; since: string | null; files: number; elsewhere: string[] };
  findings: Finding[];
  notes: { agent: string; note: string }[];
  /** Finished agents whose branches the main checkout lacks, and so its gates have not seen. */
  unmerged: string[];
  /** Files with work that its own writer or the dispatcher seems to have dropped on purpose. `run recover` can bring that back too. */
  dropped: string[];
  /** Files in which an earlier record, such as that of the last run, shows a loss that has not been mended. */
  lostEarlier: string[];
  /** The files of the findings that may be quoted. */
  quotable: string[];
}

const auditOf = (rule: string): Rule['audit'] => EVERY_RULE.find(({ id }) => id === rule)?.audit;

function runGates(
  { dir, plan }: Recorded,
  manifests: FrozenManifest[],
  repo: Repo,
  progress?: Progress,
): Evidence['failedGates'] {
  const gates = uniqueBy(
    manifests.flatMap((manifest) => manifest.gates),
    ({ command }) => command,
  );
  return gates.flatMap(({ command, location }, n) => {
    progress?.(`Gate ${n + 1}/${gates.length}: ${clip(command)}`);
    const failure = runShell(command, plan.root, `${dir}/output/gate-${n + 1}.log`);
    return failure ? { location, failure, paths: filesNamedIn(failure.log, repo) } : [];
  });
}

/** Compares the tree with the plan and with what was recorded, and runs the gates again. */
export async function auditRun({
  cwd = '.',
  plan,
  gates = true,
  progress,
  command,
}: AuditOptions = {}): Promise<AuditResult> {
  const checkout = requireCheckout(cwd);
  const isRun = !!findRunDir(cwd) || plan !== undefined;
  const run = isRun ? openRun(cwd) : recordInUse(cwd, command, await loadConfig(liveView(checkout.root)));
  const lostEarlier = earlierLosses(requireCheckout(run?.plan.root ?? cwd), run);
  const hasRecord = (root: string): boolean =>
    root !== (run?.plan.root ?? checkout.root) && !!statOf(root) && ledgerDirs(requireCheckout(root)).length > 0;
  const elsewhere = checkoutsOf(checkout).filter(hasRecord);
  if (!run)
    return {
      root: checkout.root,
      scope: { run: false, since: null, files: 0, elsewhere },
      findings: [],
      notes: [],
      unmerged: [],
      dropped: [],
      lostEarlier,
      quotable: [],
    };
  const named = plan === undefined ? undefined : manifestNamed(run, plan, cwd);
  const others = new Set(
    [...run.agents, ...run.retired].flatMap((agent) => (named && agent.plan !== named.name ? agent.id : [])),
  );
  const evidence = await gatherEvidence(run);
  const failedGates = gates ? runGates(run, named ? [named] : run.plan.manifests, evidence.repo, progress) : [];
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
    scope: {
      run: isRun,
      since: new Date(run.plan.startedAt).toISOString(),
      files: evidence.histories.length,
      elsewhere,
    },
    findings,
    lostEarlier,
    dropped: unique(
      evidence.losses.flatMap(({ verdict, path, work, superseded }) =>
        verdict === 'dropped' &&
        !superseded &&
        (work.writer.how || work.owners?.length || evidence.isUnplanned(work.writer.agent))
          ? path
          : [],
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
