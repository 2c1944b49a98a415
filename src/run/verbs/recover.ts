import { unique } from '../../base/collections.ts';
import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { type Content, obstaclesIn, readDiskFile, sameContent, writeDiskFile } from '../../ledger/disk.ts';
import { type Chronicle, type FileHistory, readChronicle, type State } from '../../ledger/history.ts';
import { type Loss, toRecover } from '../../ledger/losses.ts';
import { observe } from '../../ledger/observe.ts';
import { repair } from '../../ledger/repair.ts';
import { tracesIn } from '../../ledger/traces.ts';
import { statOf } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';
import { type RunOptions, type RunResult, refused, succeeded } from '../result.ts';
import { observeTree, rolesIn } from '../state/recording.ts';
import { openRun, type Run } from '../state/run.ts';
import { repositoryPath } from './typed-paths.ts';

/** What is there already may be somebody's resolution, so other content gets another name. */
function putAside({ dir }: Run, path: string, content: Content): string {
  const bytes = content ?? Buffer.alloc(0);
  for (let n = 1; ; n += 1) {
    const name = `recovered/${n > 1 ? `${n}/` : ''}${path}`;
    const file = `${dir}/${name}`;
    const isFree = !statOf(file) && !obstaclesIn(dir)(name);
    if (isFree) writeAtomically(file, bytes);
    if (isFree || sameContent(readDiskFile(file).content, bytes)) return file;
  }
}

function recoverFile(run: Run, { path, states }: FileHistory, losses: Loss[]): RunResult {
  const [now, file] = [states.at(-1) as State, `${run.plan.root}/${path}`];
  const { content, mode, conflicts, displaced } = repair(now, losses);
  const writers = unique(losses.flatMap(({ work }) => work.writer.agent ?? []));
  const edit = `${writers.length ? `edit of ${list(writers.map(code))}` : 'edit'}`;
  const obstacle = obstaclesIn(run.plan.root)(path) ?? (statOf(file)?.isDirectory() && !now.mode ? path : undefined);
  if (obstacle)
    return refused(
      `${code(obstacle)} is now ${obstacle === path ? 'a folder' : 'a file or link'}, and was left alone. The lost ${code(path)} is in ${putAside(run, path, content)}.`,
    );
  if (conflicts || now.unkept) {
    const why = now.unkept
      ? `would replace ${code(path)}, of which there is no copy`
      : `conflicts with what ${code(path)} holds now`;
    return refused(
      `The lost ${edit} ${why}, so the file was left alone. The merge is in ${putAside(run, path, content)}: resolve it, and copy it over.`,
    );
  }
  if (!sameContent(readDiskFile(file).content, now.content()))
    return refused(`${code(path)} has just changed. Try again.`);
  const aside = displaced && putAside(run, path, displaced);
  writeDiskFile(file, { content, mode });
  observe(run.ledger, { paths: [path], by: { agent: DISPATCHER, how: 'recovery' } });
  return succeeded(
    `Put the ${writers.length ? '' : 'lost '}${edit} back into ${code(path)}.${displaced ? ` What had overwritten it is in ${aside}.` : ''}`,
  );
}

function whyNot({ histories }: Chronicle, path: string): string {
  const unkept = histories.find((history) => history.path === path)?.states.find((state) => state.unkept)?.unkept;
  return unkept
    ? `No copy of ${code(path)} could be kept: ${unkept}.`
    : `No edit to ${code(path)} is known to be lost.`;
}

/** Puts lost edits back into one file or several. On a conflict a file stays as it is. */
export function recover(typed: string | string[], { cwd = '.' }: RunOptions = {}): RunResult {
  const run = openRun(cwd, { orEnded: true });
  observeTree(run);
  const chronicle = readChronicle(run.ledger);
  const byPath = new Map(chronicle.histories.map((history) => [history.path, history]));
  // A link may since have taken the place of a lost file's folder.
  const isBehindLink = (path: string): boolean => byPath.has(path) && !!obstaclesIn(run.plan.root)(path);
  const paths = unique([typed].flat().map((one) => (isBehindLink(one) ? one : repositoryPath(run, one, cwd))));
  const traceOf = tracesIn(chronicle, rolesIn(run));
  const results = paths.map((path) => {
    const history = byPath.get(path);
    const losses = history ? toRecover(traceOf(history).losses) : [];
    return history && losses.length ? recoverFile(run, history, losses) : refused(whyNot(chronicle, path));
  });
  return { ok: results.every(({ ok }) => ok), lines: results.flatMap(({ lines }) => lines) };
}
