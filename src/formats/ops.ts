/** The classes of work, the most hazardous first. */
export const OPS = ['sweep', 'targeted', 'authoring', 'read-only'] as const;
export type Op = (typeof OPS)[number];

export interface Classification {
  op: Op;
  reason: string;
  /** Wording alone is a guess, and exempts a task from no rule. */
  basis: 'declared' | 'structure' | 'wording';
}
