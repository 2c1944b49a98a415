import { groupBy } from '../base/collections.ts';
import { holds, isFileGlob } from '../base/globs/glob.ts';
import { createGraph, type Graph } from '../languages/javascript/graph.ts';
import type { TestFiles } from '../languages/test-files.ts';
import type { ClaimReader } from '../ownership/claims/reader.ts';
import { bringsTests, findCoveredTests, handOutTests } from '../ownership/tests.ts';
import type { Repo } from '../repo/repo.ts';
import { type DoomedImport, isSweep, type Plan } from './plan.ts';

type Draft = Pick<Plan, 'agents' | 'dispatcher' | 'afterwards' | 'byId' | 'order'>;

/** Widens claims by what imports and references show, and returns what rules need of the graph. */
export async function addGraphFacts(
  plan: Draft,
  testFiles: TestFiles,
  reader: ClaimReader,
  repo: Repo,
): Promise<Pick<Plan, 'tests' | 'doomedImports' | 'unread'>> {
  const claims = plan.agents.flatMap((agent) => agent.writes).filter((claim) => !isSweep(claim));
  const named = new Set(claims.filter(({ glob }) => isFileGlob(glob)).map(({ glob }) => glob.base));
  const patterns = claims.filter(({ glob }) => !isFileGlob(glob));
  const graph = createGraph(repo, (path) => named.has(path) || patterns.some((claim) => holds(claim, path)));

  await claimSymbols(plan, reader, graph, repo);
  const needsTests = plan.agents.some((agent) => agent.writes.some(bringsTests));
  const tests = needsTests ? findCoveredTests(plan, testFiles, graph, repo) : [];
  handOutTests(tests, reader, repo);
  return { tests, doomedImports: findDoomedImports(plan, graph), unread: [...graph.unread.values()] };
}

async function claimSymbols(plan: Draft, reader: ClaimReader, graph: Graph, repo: Repo): Promise<void> {
  for (const agent of plan.agents) {
    for (const symbol of agent.spec.symbols) {
      const [path = '', name = ''] = symbol.value.split('#');
      const [declaration] = reader.read(agent.id, 'symbols', [{ ...symbol, value: path }]);
      if (!declaration) continue;
      const { referencesTo } = await import('../languages/javascript/symbols.ts');
      const files = await referencesTo(declaration.glob.base, name, repo, graph);
      if (!files)
        reader.faults.push({ holder: agent.id, claim: symbol, kind: 'unknown-symbol', detail: declaration.glob.base });
      const verdict = { op: 'sweep', reason: 'it refers to a symbol', basis: 'structure' } as const;
      for (const file of files ?? [declaration.glob.base]) {
        const claim = reader.onFile(file, { ...declaration, text: symbol.value, verdict });
        agent.writes.push(claim);
        for (const task of agent.tasks) if (task.evidence.symbols) task.claims.push(claim);
      }
    }
  }
}

function findDoomedImports({ agents, order, byId }: Draft, graph: Graph): DoomedImport[] {
  const deletions = agents.flatMap((agent) => agent.writes.filter(({ via }) => via === 'deletes'));
  const doomed = groupBy(
    deletions.flatMap((deletion) => deletion.files.map((file) => ({ file, deletion }))),
    ({ file }) => file,
  );
  if (!doomed.size) return [];
  const focus = graph.focusOn((file) => doomed.has(file));
  return agents.flatMap((importer) => {
    const rivals = deletions.filter(({ holder }) => order.concurrent(importer, byId.get(holder) ?? importer));
    const files = new Set(rivals.length ? importer.writes.flatMap((claim) => claim.files) : []);
    return [...files]
      .filter((file) => !doomed.has(file))
      .flatMap((file) =>
        focus
          .linksFrom(file)
          .flatMap(({ target, at }) =>
            (doomed.get(target) ?? [])
              .filter(({ deletion }) => rivals.includes(deletion))
              .map(({ deletion }) => ({ importer, file, deletion, target, at })),
          ),
      );
  });
}
