import { unique, uniqueBy } from '../../base/collections.ts';
import { code, shellWord } from '../../base/quote.ts';
import { atLine } from '../../base/source.ts';
import { clip, count } from '../../base/words.ts';
import { bare, hasWords } from '../../ledger/lines.ts';
import type { FoundLoss } from '../../ledger/traces.ts';
import type { Damage } from '../../ledger/verdict.ts';
import { OUTSIDER } from '../../ledger/writers.ts';
import { circumstances } from '../audit/authors.ts';
import type { Evidence } from '../audit/evidence.ts';
import type { Report, Rule } from '../rule.ts';
import { files } from '../support/wording.ts';

const HAPPENED: Record<Damage, string> = {
  reverted: 'It went back to what it was',
  deleted: 'The file was deleted',
  overwritten: 'The file was overwritten',
  supplanted: 'Unrelated lines took its place',
  lookalike: 'Similar lines took its place',
  overrun: 'Another change to the old line took its place',
  edited: 'It was partly replaced',
  reworded: 'Similar lines took its place',
  tuned: 'Similar lines took its place',
  kept: '',
};

/** Of several whose calls were open, the owner is only the likeliest. */
const victimOf = ({ work: { writer } }: FoundLoss): string | undefined =>
  writer.how || writer.during.length < 2 ? writer.agent : undefined;

function whose({ work: { writer, position } }: FoundLoss): string {
  if (position < 0)
    return writer.agent ? `The unsaved work of ${code(writer.agent)} in` : 'The uncommitted work that was found in';
  if (writer.agent && (writer.how || !writer.during.includes(writer.agent)))
    return `The change that ${code(writer.agent)} made to`;
  return `A change made ${circumstances(writer)} to`;
}

function how({ damage, eraser, work, stashed, branch, verdict, after }: FoundLoss): string {
  if (stashed) return 'It is in a stash, and has not come back.';
  if (branch) return `It is committed on ${code(branch)}, which was left ${circumstances(eraser)}.`;
  if (after.unwatched)
    return `${HAPPENED[damage]} while ${eraser.agent ? `${code(eraser.agent)} was working alone` : 'no agent was at work'}. That may have been meant.`;
  const own = work.writer.agent ?? OUTSIDER;
  const doubt =
    verdict === 'error'
      ? ''
      : eraser.candidates.includes(own)
        ? ' Its own writer may have done that.'
        : ' That may have been meant.';
  return `${HAPPENED[damage]} ${circumstances(eraser)}.${doubt}`;
}

function excerpt(losses: FoundLoss[]): string {
  const lines = losses.flatMap((loss) => loss.lines);
  const example = lines.find(hasWords);
  if (example === undefined) return '';
  const shown = code(clip(Buffer.from(bare(example), 'latin1').toString()));
  return ` (${lines.length > 1 ? `${count(lines.length, 'line')}, from ` : ''}${shown})`;
}

const lineOf = ({ repair }: FoundLoss): number => (repair?.from ?? 0) + 1;

const recoverLine = ({ run }: Evidence, paths: string[]): string =>
  code(
    `${run.plan.command} run recover ${paths.map((path) => shellWord(path.startsWith('-') ? `./${path}` : path)).join(' ')}`,
  );

const MOST_PATHS = 20;

const lostUpdates = (evidence: Evidence): Report[] => {
  const lost = evidence.losses.filter(({ verdict }) => verdict !== 'dropped');
  // In one file, a writer's losses are one, told by the gravest. Across files, one stash or one stale sweep is one cause.
  const byFile = [...Map.groupBy(lost, (loss) => `${whose(loss)} ${loss.path}`).values()].map((all) => ({
    all,
    loss: all.find(({ verdict }) => verdict === 'error') ?? (all[0] as FoundLoss),
  }));
  return [...Map.groupBy(byFile, ({ loss }) => `${whose(loss)} ${how(loss)}`).values()].flatMap(
    ([first, ...rest]): Report | [] => {
      if (!first) return [];
      const { loss } = first;
      const paths = [first, ...rest].map((one) => one.loss.path);
      const blocks = uniqueBy(first.all, ({ lines }) => lines);
      const what = rest.length || evidence.isSecret(loss.path) ? '' : excerpt(blocks);
      return {
        severity: loss.verdict === 'warning' ? 'warning' : undefined,
        message: `${whose(loss)} ${files(paths)} is gone${what}. ${how(loss)}`,
        help: loss.branch
          ? `Switch back to ${code(loss.branch)}, or merge it.`
          : `Put it back with ${recoverLine(evidence, paths.slice(0, MOST_PATHS))}${paths.length > MOST_PATHS ? ', and audit again for the rest' : ''}.`,
        agents: unique([victimOf(loss), loss.eraser.proven].flatMap((agent) => agent ?? [])),
        paths,
        at: atLine(loss.path, lineOf(loss)),
        related: rest
          .slice(0, MOST_PATHS)
          .map((other) => ({ at: atLine(other.loss.path, lineOf(other.loss)), message: 'lost here too' })),
      };
    },
  );
};

const droppedCommits = ({ branches }: Evidence): Report[] =>
  branches
    .filter(({ dropped }) => dropped.length)
    .map(({ agent: { id, worktree, turn, location }, dropped }) => ({
      message: `The changes that ${code(id)} handed in to ${files(dropped)} are no longer on ${code(worktree?.branch ?? '')}.`,
      help: `Bring them back with ${code(`git -C ${shellWord(worktree?.dir ?? '')} merge ${turn.handover?.commit?.slice(0, 12)}`)}.`,
      agents: [id],
      paths: dropped,
      at: location,
    }));

/** No call is recorded in a worktree, so its own agent may have meant it. */
const abandonedWork = ({ branches }: Evidence): Report[] =>
  branches.flatMap(({ agent: { id, worktree, location }, abandoned }) =>
    abandoned.map(({ commit, paths, stashed }) => ({
      severity: 'warning' as const,
      message: `Changes ${paths.length ? `to ${files(paths)} ` : ''}in the worktree of ${code(id)} are only in ${stashed ? 'a stash' : 'a commit that was reset away'}. That may have been meant.`,
      help: `Bring them back with ${code(`git -C ${shellWord(worktree?.dir ?? '')} ${stashed ? 'stash apply' : 'merge'} ${commit.slice(0, 12)}`)}.`,
      agents: [id],
      paths,
      at: location,
    })),
  );

export const rule: Rule = {
  id: 'lost-update',
  severity: 'error',
  summary: 'Recorded work was reverted, deleted or overwritten, and nothing shows that it was meant.',
  audit: {
    rank: 1,
    withoutPlan: true,
    quotesLines: true,
    check: (evidence) => [...lostUpdates(evidence), ...droppedCommits(evidence), ...abandonedWork(evidence)],
  },
};
