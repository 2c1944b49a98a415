import { unique } from '../base/collections.ts';
import type { Config } from '../base/config.ts';
import type { Problem } from '../base/errors.ts';
import { indexClaims } from '../base/globs/glob.ts';
import type { Spot } from '../base/source.ts';
import { openImports } from '../languages/imports.ts';
import type { UnreadFile } from '../languages/language.ts';
import { findTestFiles, type TestFiles } from '../languages/test-files.ts';
import type { Repo } from '../repo/repo.ts';
import { TooManyPatterns } from './claims/contests.ts';
import type { CommandConflict, Conflict, Overlap } from './conflicts/conflict.ts';
import { findImportConflicts } from './conflicts/imports.ts';
import { findNumberConflicts } from './conflicts/numbers.ts';
import { findOverlaps } from './conflicts/overlaps.ts';
import { findReadOnlyConflicts } from './conflicts/read-only.ts';
import { findResourceConflicts } from './conflicts/resources.ts';
import { listingClaims } from './listings.ts';
import { type Claim, type Claimant, filesOf, isSweep } from './owner.ts';
import { Ownership } from './ownership.ts';
import { type Cover, type CoveredTest, findCoveredTests, findTestConflicts, testClaims } from './tests.ts';
/** What follows from who claims what. */
export interface Settlement {
  ownership: Ownership<Claimant>;
  request: Request;
  conflicts: Conflict[];
  /** The tests that cover claimed files. */
  tests: CoveredTest[];
  unread: UnreadFile[];
  /** A limit that the claims are past. */
  problems: Problem<Spot>[];
}

/** What is asked for. Conflicts among the rest have been accepted before, and are left out. */
export interface Request {
  claims(claim: Claim): boolean;
  /** Agents that are new, with their resources and commands. */
  agents(agent: Claimant): boolean;
}

/** Returns whether a file that is not there yet is one that some agent is going to write. */
export function plannedFiles(ownership: Ownership<Claimant>): (path: string) => boolean {
  const claims = ownership.agents.flatMap(({ writes }) => writes).filter((claim) => !isSweep(claim));
  return indexClaims(claims).holds;
}

export function testFilesFor(agents: readonly Claimant[], repo: Repo, config: Config): TestFiles {
  const created = agents.flatMap(({ writes }) => writes.filter(({ files }) => !files.length).flatMap(filesOf));
  return findTestFiles(repo, unique(created), config.tests);
}

function overlapsOrExcess(ownership: Ownership<Claimant>, request: Request): [Overlap[], Problem<Spot>[]] {
  try {
    return [findOverlaps(ownership, request.claims), []];
  } catch (error) {
    if (!(error instanceof TooManyPatterns)) throw error;
    const help = 'Start each pattern with the directory that it is meant for, or split the plan.';
    return [[], [{ message: `With this claim, ${error.message}.`, help, at: error.claim.at }]];
  }
}

/** An agent that was there before matters if a newcomer takes away a command that it could have run. */
async function commandConflicts(
  ownership: Ownership<Claimant>,
  repo: Repo,
  request: Request,
): Promise<CommandConflict[]> {
  const { agents, dispatcher, afterwards } = ownership;
  if (!agents.some(({ commands }) => commands.length) || !agents.some(request.agents)) return [];
  const { findCommandConflicts } = await import('./conflicts/commands.ts');
  const earlier = agents.filter((agent) => !request.agents(agent)).map((agent, index) => ({ ...agent, index }));
  const lead = {
    ...dispatcher,
    index: earlier.length,
    writes: dispatcher.writes.filter((claim) => !request.claims(claim)),
  };
  const known = new Set(
    findCommandConflicts(new Ownership(earlier, lead, afterwards), repo).map(({ command }) => command),
  );
  return findCommandConflicts(ownership, repo).filter(({ command }) => !known.has(command));
}

/** Answers "may these agents have these files?". It gives the tests and lists that go with the requested claims to their owners. */
export async function settle(
  ownership: Ownership<Claimant>,
  testFiles: TestFiles,
  repo: Repo,
  request: Request,
): Promise<Settlement> {
  const { tests, unread } = await findCoveredTests(ownership, testFiles, repo);
  const deleted = ownership.agents.flatMap(({ writes }) =>
    writes.flatMap(({ via, files }) => (via === 'deletes' ? files : [])),
  );
  const imports = await openImports(repo, deleted, plannedFiles(ownership));
  const isAsked = ({ claim }: Cover): boolean => request.claims(claim);
  const handed = new Set([
    ...testClaims(
      tests.map((test) => ({ ...test, covers: test.covers.filter(isAsked) })),
      repo,
    ),
    ...listingClaims(ownership, request.claims, repo),
  ]);
  for (const claim of handed) ownership.owner(claim.holder).writes.push(claim);
  const matters = (claim: Claim): boolean => request.claims(claim) || handed.has(claim);

  const [overlaps, problems] = overlapsOrExcess(ownership, { ...request, claims: matters });
  const conflicts = [
    ...overlaps,
    ...findReadOnlyConflicts(ownership, matters),
    ...findNumberConflicts(ownership, matters),
    ...findTestConflicts(tests.filter(({ rivals }) => rivals.some(isAsked))),
    ...findImportConflicts(ownership, imports, repo).filter((conflict) => conflict.claims.some(matters)),
    ...findResourceConflicts(ownership).filter(({ agents }) => agents.some(request.agents)),
    ...(await commandConflicts(ownership, repo, request)),
  ];
  return { ownership, request, conflicts, tests, unread: [...unread, ...imports.unread()], problems };
}
