import { atLine } from '../../base/source.ts';
import { type Trespass, trespassesIn } from '../audit/trespasses.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

function describe(group: [Trespass, ...Trespass[]]): Report {
  const [{ agents, where, path }] = group;
  const paths = group.map((one) => one.path);
  const [they, them] = paths.length > 1 ? ['they', 'them'] : ['it', 'it'];
  return {
    message: `${files(paths)} appeared${where} during the run, and no claim calls for ${them}.`,
    help: `Delete ${them}, or ignore or commit ${them} if ${they} should stay.`,
    agents,
    paths,
    at: atLine(path),
  };
}

export const rule: Rule = {
  id: 'stray-file',
  severity: 'warning',
  summary: 'A file appeared that no claim calls for.',
  audit: {
    rank: 4,
    check: (evidence) =>
      trespassesIn(evidence)
        .filter(([{ kind }]) => kind === 'stray')
        .map(describe),
  },
};
