import { groupBy } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { type Cover, type CoveredTest, type Plan, shareTree } from '../../plan/plan.ts';
import type { Report, Rule } from '../rule.ts';
import { files, idsOf, MOST_RELATED, names } from '../support/wording.ts';

function inOneTree({ rivals }: CoveredTest, { order }: Plan): boolean {
  return rivals.some((a) => rivals.some((b) => shareTree(a.agent, b.agent) && order.concurrent(a.agent, b.agent)));
}

function report(tests: CoveredTest[], plan: Plan): Report {
  const first = tests[0] as CoveredTest;
  const paths = tests.map(({ path }) => path);
  const agents = first.rivals.map(({ agent }) => agent);
  const last = first.rivals.at(-1) as Cover;
  const many = paths.length > 1;
  const covers = `${files(paths)} ${many ? 'cover' : 'covers'} files of ${names(agents)}, who run at the same time`;
  const own = plan.manifest.origin === 'own';
  const assign = own
    ? `List ${many ? 'each' : 'it'} under one agent’s \`tests\``
    : `Name ${many ? 'each' : 'it'} among one task’s files`;
  const owner =
    first.owners.length && !many
      ? names(first.owners)
      : many
        ? 'the owner of its source, if any'
        : `nobody, since no agent owns ${code(first.namesake ?? '')}`;
  return {
    severity: own && !first.namesake && inOneTree(first, plan) ? 'error' : 'warning',
    message: first.namesake
      ? `${covers}. By its name, ${many ? 'each' : 'it'} goes to ${owner}.`
      : `${covers}, and no agent owns ${many ? 'them' : 'it'}.`,
    help: first.namesake
      ? `Everyone else is told to leave ${many ? 'them' : 'it'}; \`lint-briefs plan\` shows who has which test. To confirm or change that: ${assign.replace(/^./, (letter) => letter.toLowerCase())}.`
      : `${assign}, or order the agents.`,
    at: last.claim.at,
    agents: idsOf(agents),
    paths,
    related: first.rivals.slice(0, MOST_RELATED).map(({ agent, source, at, claim }) => ({
      message: `${at ? 'imports' : `${code(first.path)} is named after`} ${code(source)}, which ${code(agent.id)} owns`,
      at: at ?? claim.at,
    })),
    mutual: true,
  };
}

export const rule: Rule = {
  id: 'shared-test',
  severity: 'error',
  summary: 'A test covers files of two concurrent agents, and is assigned to nobody.',
  check(plan) {
    // Agents that claim the very same source are reported for that.
    const contested = plan.tests.filter(
      ({ rivals, assigned }) => !assigned && new Set(rivals.map(({ source }) => source)).size > 1,
    );
    const causes = groupBy(contested, (test) => `${!test.namesake} ${test.rivals.map(({ agent }) => agent.index)}`);
    return [...causes.values()].map((tests) => report(tests, plan));
  },
};
