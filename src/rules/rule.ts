import type { Severity } from '../base/finding.ts';
import type { Spot } from '../base/source.ts';
import type { Manifest } from '../formats/manifest.ts';
import type { Claimant } from '../ownership/owner.ts';
import type { Settlement } from '../ownership/settle.ts';
import type { CoveredTest } from '../ownership/tests.ts';
import type { Plan } from '../plan/plan.ts';
import type { Repo } from '../repo/repo.ts';
import type { Evidence } from './audit/evidence.ts';
/** What would clear a finding. `--fix` finds the fewest waves that satisfy all the remedies. */
export type Remedy =
  // In each pair the first must finish before the second starts. Of orders that contradict, a `basic` one wins.
  | { kind: 'order'; pairs: [Claimant, Claimant][]; reason?: string; basic?: boolean }
  // Either may go first.
  | { kind: 'separate'; pairs: [Claimant, Claimant][]; reason?: string }
  | { kind: 'assign-tests'; tests: CoveredTest[] };

/** A finding as a rule gives it. */
export interface Report {
  message: string;
  help: string;
  at: Spot;
  agents?: string[];
  paths?: string[];
  related?: { message: string; at: Spot }[];
  /** Set where this case is milder than the rule. */
  severity?: Severity;
  /** Its agents collide with one another, so one agent's `allow` does not speak for the rest. */
  mutual?: boolean;
  fix?(): Remedy[];
}

/** The conflicts that a manifest, a grant or a further plan would bring, and the format of the plan that asks. */
export interface Scene extends Pick<Settlement, 'ownership' | 'request' | 'conflicts'> {
  manifest: Pick<Manifest, 'format' | 'traits'>;
}

/** A rule has one or more of three parts, all pure. Its page is `rules/<id>.md`. */
export interface Rule {
  id: string;
  severity: Severity;
  summary: string;
  /** Without it the plan means nothing, so neither `allow` nor the config can silence it. */
  fundamental?: boolean;
  /** When it reports, the other rules would report only knock-on errors. */
  decisive?: boolean;
  /** Words conflicts, wherever the claims come from. */
  conflicts?(scene: Scene): Report[];
  /** Looks at a plan. */
  check?(plan: Plan, repo: Repo): Report[];
  /** Looks at what a run did. Its findings are listed by `rank`, causes before their symptoms. */
  audit?: {
    rank: number;
    /** It points at lines of a file, and not at the file as a whole, so a report may show them. */
    quotesLines?: boolean;
    /** Its findings concern only the plan of the agents that they name. */
    ownPlanOnly?: boolean;
    /** It needs no plan, and so applies when no run is open too. */
    withoutPlan?: boolean;
    check(evidence: Evidence): Report[] | Promise<Report[]>;
  };
}

export interface RuleReport extends Report {
  rule: Rule;
}
