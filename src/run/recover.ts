import { lstatSync, rmSync } from 'node:fs';
import { sharedTreeHistories } from '../audit/history.ts';
import { findLosses, type Loss } from '../audit/losses.ts';
import { suspicionIn } from '../audit/suspicion.ts';
import { unique } from '../core/collections.ts';
import { code } from '../core/quote.ts';
import { list } from '../core/words.ts';
import { DISPATCHER } from '../manifest/model.ts';
import { tryGit } from '../repo/git.ts';
import { writeAtomically } from '../repo/write.ts';
import { latestVersions } from '../state/activity.ts';
import { observe, observeTree } from '../state/observe.ts';
import { openRun, type Run } from '../state/run.ts';
import { type Content, contentAt, isPlaceholder, sameContent } from '../state/snapshots.ts';
import { repositoryPath } from './paths.ts';
import { type RunOptions, type RunResult, refused, succeeded } from './result.ts';

/** A three-way merge. The snapshot from before the lost edit is the base that the erasing write lacked. */
function merge(run: Run, current: Content, { base, restored, victim }: Loss): { content: Content; clean: boolean } {
  if (sameContent(current, base)) return { content: restored, clean: true };
  if (!current || !base || !restored) return { content: restored, clean: false };
  const dir = `${run.dir}/merge-${process.pid}`;
  const files = ['now', 'base', 'lost'].map((name) => `${dir}/${name}`);
  try {
    for (const [n, content] of [current, base, restored].entries()) writeAtomically(files[n] as string, content);
    const { status } = tryGit(dir, ['merge-file', '--quiet', '-L', 'now', '-L', 'base', '-L', victim, ...files]);
    // It exits with the number of conflicts, or with 255 for a binary file.
    return { content: status === 255 ? restored : contentAt(files[0] as string), clean: status === 0 };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

const MOST_ROUNDS = 50;

/** Puts a lost edit back. On a conflict the file stays as it is. */
export function recover(typed: string, { cwd = '.' }: RunOptions = {}): RunResult {
  const run = openRun(cwd, { orEnded: true });
  const path = repositoryPath(run, typed, cwd);
  const activity = observeTree(run);
  const histories = sharedTreeHistories(run, activity);
  const history = histories.find((one) => one.path === path) ?? { path, states: [] };
  const { states } = history;
  const suspicion = suspicionIn(run, histories);
  const found = states.at(-1)?.content() ?? null;
  const victims: string[] = [];
  let content = found;

  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const [loss] = findLosses(history, suspicion);
    if (!loss) break;
    if ([loss.restored, content].some(isPlaceholder)) return refused(`${code(path)} is too large to have been kept.`);
    const merged = merge(run, content, loss);
    if (!merged.clean) {
      const elsewhere = `${run.dir}/recovered/${path}`;
      writeAtomically(elsewhere, merged.content ?? '');
      return refused(
        `The lost edit of ${code(loss.victim)} conflicts with what ${code(path)} holds now, so the file was left alone. The merge is in ${elsewhere}: resolve it, and copy it over.`,
      );
    }
    if (sameContent(merged.content, content)) break;
    content = merged.content;
    victims.push(loss.victim);
    states.push({ by: DISPATCHER, recovery: true, content: () => merged.content });
  }
  if (!victims.length) return refused(`No edit to ${code(path)} is known to be lost.`);

  const file = `${run.plan.root}/${path}`;
  if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink())
    return refused(`${code(path)} is a symbolic link; restore it by hand.`);
  if (!sameContent(contentAt(file), found)) return refused(`${code(path)} has just changed. Try again.`);
  const executable = !found && states.some((state) => state.executable);
  if (content) writeAtomically(file, content, executable ? 0o755 : undefined);
  else rmSync(file);
  const latest = latestVersions(activity);
  observe(
    run,
    [path],
    () => latest.get(path),
    () => ({ by: DISPATCHER, recovery: true }),
  );
  return succeeded(`Put the edit of ${list(unique(victims).map(code))} back into ${code(path)}.`);
}
