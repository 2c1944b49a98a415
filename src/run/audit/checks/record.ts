import { groupBy, unique } from '../../../base/collections.ts';
import { code } from '../../../base/quote.ts';
import { list } from '../../../base/words.ts';
import { files } from '../../../rules/support/wording.ts';
import { atLine, type Check } from '../report.ts';
import { circumstances } from './lost-updates.ts';

export const mixedCommits: Check = ({ commits }) =>
  commits.map(({ commit, committer, kind, paths, agents }) => {
    const [id, names] = [commit.slice(0, 12), list(agents.map(code))];
    const subject = `The commit ${id}, made ${circumstances(committer)},`;
    const common = {
      rule: 'mixed-commit',
      agents: unique([...agents, ...(committer.proven ? [committer.proven] : [])]),
      paths,
      location: atLine(paths[0] as string),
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

/** The audit cannot call a file clean that it could not read. */
export const unkeptFiles: Check = ({ unkept }) =>
  [...groupBy(unkept, ({ why }) => why)].map(([why, group]) => {
    const paths = group.map(({ path }) => path);
    return {
      rule: 'unreadable-file',
      message: `No copy of ${files(paths)} could be kept (${why}), so an edit that was lost there would not show.`,
      help: 'Check it yourself. If it is nobody’s work, have git ignore it.',
      paths,
      location: atLine(paths[0] as string),
    };
  });
