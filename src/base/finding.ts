import type { Location } from './source.ts';

export type Severity = 'error' | 'warning';

export interface RelatedLocation extends Location {
  message: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  help: string;
  agents: string[];
  paths: string[];
  location: Location;
  related: RelatedLocation[];
  /** `check --fix` can mend it. */
  fixable?: true;
}

export const hasErrors = (findings: readonly Finding[]): boolean => findings.some((f) => f.severity === 'error');
