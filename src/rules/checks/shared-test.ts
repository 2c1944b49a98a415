import { code } from '../../base/quote.ts';
import { conflictsOf, type TestConflict } from '../../ownership/conflicts/conflict.ts';
import { shareTree } from '../../ownership/owner.ts';
import type { Cover, CoveredTest } from '../../ownership/tests.ts';
import type { Report, Rule, Scene } from '../rule.ts';
import { fixFor } from '../support/remedies.ts';
import { files, idsOf, MOST_RELATED, names } from '../support/wording.ts';

function inOneTree({ rivals }: CoveredTest, { ownership }: Scene): boolean {
  return rivals.some((a) => rivals.some((b) => shareTree(a.agent, b.agent) && ownership.concurrent(a.agent, b.agent)));
}

function report({ tests, agents }: TestConflict, scene: Scene): Report {
  const first = tests[0] as CoveredTest;
  const paths = tests.map(({ path }) => path);
  const last = first.rivals.findLast(({ claim }) => scene.request.claims(claim)) as Cover;
  const many = paths.length > 1;
  const covers = `${files(paths)} ${many ? 'cover' : 'covers'} files of ${names(agents)}, who run at the same time`;
  const { ourKeys, exactClaims } = scene.manifest.traits;
  const assign = (listIt: string, nameIt: string): string =>
    ourKeys
      ? `${listIt} ${many ? 'each' : 'it'} under one agent’s \`tests\``
      : `${nameIt} ${many ? 'each' : 'it'} among one task’s files`;
  const orShare = ourKeys
    ? ` To let each of them edit a part, list ${many ? 'each' : 'it'} under their \`shares\`.`
    : '';
  const owner =
    first.owners.length && !many
      ? names(first.owners)
      : many
        ? 'the owner of its source, if any'
        : `nobody, since no agent owns ${code(first.namesake ?? '')}`;
  return {
    severity: exactClaims && !first.namesake && inOneTree(first, scene) ? 'error' : 'warning',
    message: first.namesake
      ? `${covers}. By its name, ${many ? 'each' : 'it'} goes to ${owner}.`
      : `${covers}, and ${first.owners.length ? `only ${names(first.owners)} may edit` : 'no agent owns'} ${many ? 'them' : 'it'}.`,
    help: first.namesake
      ? `Everyone else is told to leave ${many ? 'them' : 'it'}; \`lint-briefs plan\` shows who has which test. To confirm or change that: ${assign('list', 'name')}.${orShare}`
      : `${assign('List', 'Name')}, or order the agents.${orShare}`,
    at: last.claim.at,
    agents: idsOf(agents),
    paths,
    related: first.rivals.slice(0, MOST_RELATED).map(({ agent, source, at, claim }) => ({
      message: `${at ? 'imports' : `${code(first.path)} is named after`} ${code(source)}, which ${code(agent.id)} owns`,
      at: at ?? claim.at,
    })),
    mutual: true,
    fix: fixFor(scene, agents, () => [{ kind: 'assign-tests', tests }]),
  };
}

export const rule: Rule = {
  id: 'shared-test',
  severity: 'error',
  summary: 'A test covers files of two concurrent agents, and is assigned to nobody.',
  conflicts: (scene) => conflictsOf(scene.conflicts, 'test').map((conflict) => report(conflict, scene)),
};
