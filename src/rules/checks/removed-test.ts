import { unique } from '../../base/collections.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { code } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { clip, count, list } from '../../base/words.ts';
import { languageOf } from '../../languages/registry.ts';
import { mayHaveLostCases, testCases } from '../../languages/test-cases.ts';
import { findTestFiles } from '../../languages/test-files.ts';
import { type FileHistory, firstContent, lastContent } from '../../ledger/states.ts';
import { deletionsOf } from '../../plan/frozen.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';

/** A method's name without its class or module. */
const unqualified = (title: string): string => title.replace(/^(?:\w+(?:\.|::))+(?=\w+$)/, '');

async function inOneTree({ run, repo, isSecret }: Evidence, changes: FileHistory[]): Promise<Report[]> {
  const { isTest } = findTestFiles(
    repo,
    changes.map(({ path }) => path).filter((path) => !repo.kind(path)),
    run.plan.config.tests,
  );
  const sweeps = run.agents.flatMap((agent) => agent.sweeps);
  const deletes = run.agents.flatMap((agent) => deletionsOf(agent));
  const texts = changes
    .filter(({ path, states }) => (isTest(path) || languageOf(path)?.inlineTests) && !states.at(-1)?.unkept)
    .map((history) => ({
      history,
      path: history.path,
      before: firstContent(history)?.toString() ?? '',
      after: lastContent(history)?.toString() ?? '',
    }));
  // A case whose title a sweep has rewritten is the same case.
  const swept = (text: string): string =>
    sweeps.reduce((so, { find, replace }) => (replace ? so.replaceAll(replace, () => find) : so), text);
  const suspects = texts.filter(
    ({ path, before, after }) => !anyHolds(deletes, path) && mayHaveLostCases(swept(before), swept(after)),
  );
  if (!suspects.length) return [];

  const cases = await Promise.all(
    texts.map(async (one) => ({
      ...one,
      had: await testCases(one.path, swept(one.before)),
      has: await testCases(one.path, swept(one.after)),
    })),
  );
  const arrived = cases.flatMap(({ had, has }) => has.filter(({ title }) => !had.some((old) => old.title === title)));
  return cases.flatMap(({ history, path, had, has }) => {
    // One that keeps its title or its body, here or in another file, was edited, renamed or moved.
    const gone = had.filter(
      ({ title, body }) =>
        !has.some(
          (now) => now.title === title || (unqualified(now.title) === unqualified(title) && arrived.includes(now)),
        ) && !arrived.some((now) => now.title === title || (body.length > 12 && now.body === body)),
    );
    if (!gone.length || !suspects.some((suspect) => suspect.path === path)) return [];
    return {
      message: `${code(path)} has lost ${count(gone.length, 'test case')}${isSecret(path) ? '' : `: ${list(gone.map(({ title }) => `“${clip(title, 60)}”`))}`}.`,
      help: 'A test file that is written whole loses the cases that its writer never saw. Put them back, unless the task was to remove them.',
      agents: unique(history.states.flatMap(({ writer }) => writer.proven ?? [])),
      paths: [path],
      at: atLine(path),
    };
  });
}

const removedTests = async (evidence: Evidence): Promise<Report[]> => {
  const trees = [
    evidence.histories,
    ...evidence.branches.filter(({ merged }) => !merged).map(({ changes }) => changes),
  ];
  return (
    await Promise.all(trees.filter((changes) => changes.length).map((changes) => inOneTree(evidence, changes)))
  ).flat();
};

export const rule: Rule = {
  id: 'removed-test',
  severity: 'warning',
  summary: 'A test case that the run started with is gone.',
  audit: { rank: 8, check: removedTests },
};
