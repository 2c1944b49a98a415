/** The classes of work, the most hazardous first. */
export const OPS = ['sweep', 'targeted', 'authoring', 'read-only'] as const;
export type Op = (typeof OPS)[number];
