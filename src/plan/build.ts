import { sortedUnique, unique, uniqueBy } from '../base/collections.ts';
import { type Config, DEFAULT_CONFIG } from '../base/config.ts';
import { type Agent, DISPATCHER, emptyAgent, type Manifest } from '../formats/manifest.ts';
import { localise } from '../formats/prose/localise.ts';
import type { TestFiles } from '../languages/test-files.ts';
import { createClaimReader } from '../ownership/claims/reader.ts';
import { orderAgents } from '../ownership/order.ts';
import { type Claim, type Claimant, filesOf } from '../ownership/owner.ts';
import { Ownership } from '../ownership/ownership.ts';
import { settle, testFilesFor } from '../ownership/settle.ts';
import type { Repo } from '../repo/repo.ts';
import { findChangedExports } from './changed-exports.ts';
import type { CommandReader } from './command-reader.ts';
import type { Company, Plan, PlannedAgent } from './plan.ts';
import { planAgent } from './plan-agent.ts';
import { findPlanFiles } from './plan-files.ts';
import { claimSymbols } from './symbols.ts';

const NOBODY: Company = { agents: [], dispatcher: [], afterwards: [] };

/** Most plans have no command, and need no shell parser. */
async function commandReaderFor(
  { agents, context = '' }: Manifest,
  repo: Repo,
  config: Config,
): Promise<CommandReader | undefined> {
  const hasCode = (text: string): boolean => /`|~~~/.test(text);
  const hasCommands = ({ run, tasks }: Agent): boolean =>
    run.length > 0 || tasks.some((task) => task.run.length || hasCode(task.text.value));
  return hasCode(context) || agents.some(hasCommands)
    ? (await import('./command-reader.ts')).createCommandReader(repo, config)
    : undefined;
}

function listFiles(agent: PlannedAgent, { isTest }: TestFiles): void {
  const isForTests = ({ via }: Claim): boolean => via === 'tests' || via === 'cover';
  agent.files = sortedUnique(agent.writes.filter((claim) => !isForTests(claim)).flatMap(filesOf));
  agent.tests = sortedUnique([...agent.writes.filter(isForTests).flatMap(filesOf), ...agent.files.filter(isTest)]);
}

/**
 * Works out who writes and reads what, and beside whom. It changes nothing, and runs none of the manifest's commands.
 * With `company`, the conflicts are those that the plan brings to it.
 */
export async function buildPlan(
  written: Manifest,
  repo: Repo,
  config: Config = DEFAULT_CONFIG,
  company: Company = NOBODY,
): Promise<Plan> {
  const manifest = written.traits.exactClaims ? written : localise(written, repo);
  const works = manifest.agents.flatMap((agent) => [agent, ...agent.tasks]);
  // Started first, so that git searches while we read imports.
  const searches = searchAll(unique(works.flatMap(({ find }) => find?.value || [])), repo);
  searches.catch(() => {});

  const planFiles = findPlanFiles(manifest, repo);
  const readers = {
    repo,
    claims: createClaimReader(repo, planFiles),
    commands: await commandReaderFor(manifest, repo, config),
  };
  const agents = manifest.agents.map((spec, index) => planAgent(spec, index, manifest, readers));
  const others = company.agents.map((agent, n) => ({ ...agent, index: agents.length + n }));
  const { owns, afterwards: later } = manifest.dispatcher;
  const lead = { ...emptyAgent({ value: DISPATCHER, at: owns[0]?.at ?? manifest.at }), owns };
  const dispatcher: PlannedAgent = {
    ...planAgent(lead, agents.length + others.length, manifest, readers),
    isolation: 'shared',
  };
  const afterwards = readers.claims.read(DISPATCHER, 'afterwards', later);
  for (const agent of agents) company.update?.(agent);

  const everyone = [...agents, ...others];
  const ownership = new Ownership<Claimant>(
    everyone,
    { ...dispatcher, writes: [...dispatcher.writes, ...company.dispatcher] },
    [...afterwards, ...company.afterwards],
  );
  const testFiles = testFilesFor(everyone, repo, config);
  const unread = await claimSymbols(agents, ownership, readers.claims, repo);
  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const settled = await settle(ownership, testFiles, repo, {
    claims: (claim) => byId.has(claim.holder) || dispatcher.writes.includes(claim),
    agents: ({ index }) => index < agents.length,
  });
  for (const agent of [...agents, dispatcher]) listFiles(agent, testFiles);

  const occurrences = await searches;
  repo.notes.keep();

  const { context = '', at } = manifest;
  return {
    ...settled,
    manifest,
    config,
    // What looked like a path in another tool's prose, and is none, is no fault of its author's.
    problems: [
      ...manifest.problems,
      ...(manifest.traits.exactClaims ? readers.claims.problems : []),
      ...settled.problems,
    ],
    faults: readers.claims.faults,
    agents,
    dispatcher,
    byId,
    afterwards,
    order: others.length ? orderAgents(agents) : ownership.order,
    unread: uniqueBy([...unread, ...settled.unread], ({ file }) => file),
    refusedInContext:
      readers.commands?.judgeContext(
        { value: context, at: { ...at, end: at.source.text.length } },
        agents,
        ownership,
      ) ?? [],
    changedExports: await findChangedExports(agents, ownership, repo),
    occurrences: new Map(occurrences.map(([text, files]) => [text, files.filter((file) => !planFiles.has(file))])),
    planFiles,
  };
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
