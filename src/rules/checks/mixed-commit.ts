import { unique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { list } from '../../base/words.ts';
import { circumstances } from '../audit/authors.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

const mixedCommits = ({ commits }: Evidence): Report[] =>
  commits.map(({ commit, committer, kind, paths, agents }) => {
    const [id, names] = [commit.slice(0, 12), list(agents.map(code))];
    const subject = `The commit ${id}, made ${circumstances(committer)},`;
    const common = {
      agents: unique([...agents, ...(committer.proven ? [committer.proven] : [])]),
      paths,
      at: atLine(paths[0] as string),
    };
    return kind === 'undid'
      ? {
          ...common,
          message: `${subject} takes out lines that an earlier commit added to ${files(paths)}${names && ` for ${names}`}, and nobody had removed them on purpose.`,
          help: `Read ${code(`git show ${id}`)}. Recover the lines if the working tree lacks them too, and commit them again.`,
        }
      : {
          ...common,
          severity: 'warning',
          message: `${subject} takes in lines that ${names} wrote in ${files(paths)}, and had not finished with.`,
          help: `Read ${code(`git show ${id}`)}: it holds work that may be half done, and reverting it would take that too.`,
        };
  });

export const rule: Rule = {
  id: 'mixed-commit',
  severity: 'error',
  summary: 'A commit undid committed work, or took in a working agent’s lines.',
  audit: { rank: 2, withoutPlan: true, check: mixedCommits },
};
