import type { Finding } from '../../base/finding.ts';
import type { Location } from '../../base/source.ts';
import type { Report } from '../../rules/rule.ts';
import type { Evidence } from './evidence.ts';

/** A finding as a check gives it. Its severity is the rule's, unless this case is milder. */
export type AuditReport = Pick<Finding, 'rule' | 'message' | 'help' | 'location'> &
  Partial<Finding> &
  Pick<Report, 'mutual'>;

export type Check = (evidence: Evidence) => AuditReport[] | Promise<AuditReport[]>;

export const atLine = (file: string, line = 1): Location => ({ file, line, column: 1, endLine: line, endColumn: 1 });
