import { sortedUnique, unique } from '../base/collections.ts';
import { type Config, DEFAULT_CONFIG } from '../base/config.ts';
import { DISPATCHER, emptyAgent, type Manifest } from '../formats/manifest.ts';
import { localise } from '../formats/prose/localise.ts';
import { findTestFiles } from '../languages/test-files.ts';
import { TooManyPatterns } from '../ownership/claims/contests.ts';
import { createClaimReader } from '../ownership/claims/reader.ts';
import { findOverlaps } from '../ownership/conflicts/overlaps.ts';
import { orderAgents } from '../ownership/order.ts';
import { bringsTests } from '../ownership/tests.ts';
import type { Repo } from '../repo/repo.ts';
import { filesOf, type Plan } from './plan.ts';
import { planAgent } from './plan-agent.ts';
import { findPlanFiles } from './plan-files.ts';

/** Works out who writes and reads what, and beside whom. It changes nothing, and runs none of the manifest's commands. */
export async function buildPlan(written: Manifest, repo: Repo, config: Config = DEFAULT_CONFIG): Promise<Plan> {
  const manifest = written.origin === 'own' ? written : localise(written, repo);
  const works = manifest.agents.flatMap((agent) => [agent, ...agent.tasks]);
  // Started first, so that git searches while we read imports.
  const searches = searchAll(unique(works.flatMap(({ find }) => find?.value || [])), repo);
  searches.catch(() => {});

  const paperwork = findPlanFiles(manifest, repo);
  const claims = createClaimReader(repo, paperwork);
  const { context = '', at } = manifest;
  const hasCode = (text: string): boolean => /`|~~~/.test(text);
  const hasCommands =
    hasCode(context) || works.some((work) => work.run.length || ('text' in work && hasCode(work.text.value)));
  const commands = hasCommands ? (await import('./command-reader.ts')).createCommandReader(repo, config) : undefined;

  const agents = manifest.agents.map((spec, index) => planAgent(spec, index, manifest, { claims, commands }));
  const { owns, afterwards: later } = manifest.dispatcher;
  const lead = { ...emptyAgent({ value: DISPATCHER, at: owns[0]?.at ?? manifest.at }), owns };
  const dispatcher = {
    ...planAgent(lead, agents.length, manifest, { claims, commands }),
    isolation: 'shared' as const,
  };
  const afterwards = claims.read(DISPATCHER, 'afterwards', later);
  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const draft = { agents, dispatcher, byId, afterwards, order: orderAgents(manifest.agents) };

  const created = agents.flatMap(({ writes }) => writes.filter(({ files }) => !files.length).flatMap(filesOf));
  const testFiles = findTestFiles(repo, unique(created), config.tests);
  const needsGraph = agents.some(
    ({ spec, writes }) =>
      spec.symbols.length || spec.deletes.length || (testFiles.all.length && writes.some(bringsTests)),
  );
  const graphFacts = needsGraph
    ? await (await import('./graph-facts.ts')).addGraphFacts(draft, testFiles, claims, repo)
    : { tests: [], doomedImports: [], unread: [] };

  for (const agent of [...agents, dispatcher]) {
    const isForTests = ({ via }: { via: string }): boolean => via === 'tests' || via === 'cover';
    agent.files = sortedUnique(agent.writes.filter((claim) => !isForTests(claim)).flatMap(filesOf));
    agent.tests = sortedUnique([
      ...agent.writes.filter(isForTests).flatMap(filesOf),
      ...agent.files.filter(testFiles.isTest),
    ]);
  }
  commands?.judgeAll(draft);
  const refusedInContext =
    commands?.judgeContext({ value: context, at: { ...at, end: at.source.text.length } }, draft) ?? [];
  const [overlaps, excess] = overlapsOrExcess(draft);
  const occurrences = new Map(
    (await searches).map(([text, files]) => [text, files.filter((file) => !paperwork.has(file))]),
  );
  // What looked like a path in another tool's prose, and is none, is no fault of its author's.
  const problems = [...manifest.problems, ...(manifest.origin === 'own' ? claims.problems : []), ...excess];
  return {
    manifest,
    config,
    problems,
    faults: claims.faults,
    ...draft,
    ...graphFacts,
    refusedInContext,
    overlaps,
    occurrences,
    paperwork,
  };
}

function overlapsOrExcess(draft: Parameters<typeof findOverlaps>[0]): [Plan['overlaps'], Plan['problems']] {
  try {
    return [findOverlaps(draft), []];
  } catch (error) {
    if (!(error instanceof TooManyPatterns)) throw error;
    const help = 'Start each pattern with the directory that it is meant for, or split the plan.';
    return [[], [{ message: `With this claim, ${error.message}.`, help, at: error.claim.at }]];
  }
}

const SEARCHES_AT_ONCE = 4;

async function searchAll(texts: string[], repo: Repo): Promise<[string, string[]][]> {
  const found: [string, string[]][] = [];
  for (let at = 0; at < texts.length; at += SEARCHES_AT_ONCE) {
    const batch = texts.slice(at, at + SEARCHES_AT_ONCE);
    found.push(
      ...(await Promise.all(batch.map(async (text): Promise<[string, string[]]> => [text, await repo.search(text)]))),
    );
  }
  return found;
}
