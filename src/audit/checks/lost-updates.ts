import { groupBy, unique, uniqueBy } from '../../core/collections.ts';
import { code, shellWord } from '../../core/quote.ts';
import { clip, count } from '../../core/words.ts';
import { files } from '../../rules/support/wording.ts';
import { findLosses, type Loss } from '../losses.ts';
import { atLine, type Check } from '../report.ts';
import { suspicionIn } from '../suspicion.ts';

function howErased({ eraser, victim, doubtful }: Loss): string {
  if (doubtful) return 'Unrelated lines stand in its place, so it was either replaced on purpose or never seen.';
  if (eraser.by && eraser.stashed) return `A stash by ${code(eraser.by)} took it, and it has not come back.`;
  if (eraser.by) return `A write by ${code(eraser.by)} put it back to what it was.`;
  if (eraser.likely && eraser.likely !== victim)
    return `It went back to what it was while ${code(eraser.likely)} had the file.`;
  return `It went back to what it was; no recorded call did that${eraser.during ? `, and it was first missed after one by ${code(eraser.during)}` : ''}.`;
}

export const lostUpdates: Check = ({ run, histories }) => {
  const suspicion = suspicionIn(run, histories);
  const losses = histories.flatMap((history) =>
    uniqueBy(findLosses(history, suspicion), ({ victim }) => victim).map((loss) => ({ ...loss, path: history.path })),
  );
  // One stash or one stale sweep is one cause, however many files it took.
  return [...groupBy(losses, (loss) => `${loss.victim} ${loss.preexisting} ${howErased(loss)}`).values()].flatMap(
    ([first, ...rest]) => {
      if (!first) return [];
      const paths = [first, ...rest].map(({ path }) => path);
      const example = first.lines.find((line) => line.trim());
      const what =
        rest.length || !example
          ? ''
          : ` (${first.lines.length > 1 ? `${count(first.lines.length, 'line')}, from ` : ''}${code(clip(example))})`;
      return {
        rule: 'lost-update',
        severity: first.doubtful ? 'warning' : undefined,
        message: `${first.preexisting ? 'The uncommitted work that the run found in' : `The change that ${code(first.victim)} made to`} ${files(paths)} is gone${what}. ${howErased(first)}`,
        help: `Put it back with ${code(`${run.plan.command} run recover ${paths.slice(0, 10).map(shellWord).join(' ')}`)}${paths.length > 10 ? ', and audit again for the rest' : ''}.`,
        agents: unique([first.victim, ...(first.eraser.by ? [first.eraser.by] : [])]),
        paths,
        location: atLine(first.path, first.line),
        related: rest.slice(0, 20).map(({ path, line }) => ({ ...atLine(path, line), message: 'lost here too' })),
      };
    },
  );
};
