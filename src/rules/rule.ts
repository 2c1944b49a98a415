import type { Severity } from '../base/finding.ts';
import type { Place } from '../base/source.ts';
import type { Plan } from '../plan/plan.ts';
import type { Repo } from '../repo/repo.ts';

/** A finding as a rule gives it. */
export interface Report {
  message: string;
  help: string;
  at: Place;
  agents?: string[];
  paths?: string[];
  related?: { message: string; at: Place }[];
  /** Set where this case is milder than the rule. */
  severity?: Severity;
  /** Its agents collide with one another, so one agent's `allow` does not speak for the rest. */
  mutual?: boolean;
}

/** Whether the `allow` of so many of a report's agents silences it. */
export const isSilenced = ({ agents = [], mutual }: Pick<Report, 'agents' | 'mutual'>, allowing: number): boolean =>
  allowing > 0 && (!mutual || agents.length - allowing < 2);

/** A pure function of the plan and the repository. Its page is `rules/<id>.md`. */
export interface Rule {
  id: string;
  severity: Severity;
  summary: string;
  /** Without it the plan means nothing, so neither `allow` nor the config can silence it. */
  fundamental?: boolean;
  check(plan: Plan, repo: Repo): Report[];
}
