const MB = 1024 * 1024;

/** Past one of these the input is refused; below them, cost grows no faster than the input. */
export const LIMITS = {
  markdownBytes: MB,
  dataBytes: 4 * MB,
  sourceBytes: 2 * MB,
  commandBytes: MB,
  snapshotBytes: 32 * MB,
  nesting: 64,
  agents: 2000,
  braceExpansions: 1024,
  starsPerSegment: 5,
  claimLength: 4096,
  patternPairs: 50_000,
} as const;

export const megabytes = (bytes: number): string => `${bytes / MB} MB`;
