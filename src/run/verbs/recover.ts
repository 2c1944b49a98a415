import { memoize, unique } from '../../base/collections.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { holdsFiles, obstaclesIn, readDiskFile, writeDiskFile } from '../../ledger/disk.ts';
import { type Chronicle, readChronicle } from '../../ledger/history.ts';
import { type Loss, toRecover } from '../../ledger/losses.ts';
import { observe } from '../../ledger/observe.ts';
import { redo, repair, undoneIn } from '../../ledger/repair.ts';
import { type Content, type FileHistory, type State, sameContent } from '../../ledger/states.ts';
import { tracesIn } from '../../ledger/traces.ts';
import { requireCheckout, statOf } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';
import { earlierRecords, recordInUse } from '../agents/record.ts';
import { type Outcome, type RunOptions, type RunResult, resultOf } from '../outcomes/result.ts';
import { observeTree, rolesIn } from '../state/recording.ts';
import type { Recorded } from '../state/run.ts';
import { repositoryPath } from './typed-paths.ts';

const RECOVERY = { agent: DISPATCHER, how: 'recovery' } as const;

/** What is there already may be somebody's resolution, so other content gets another name. */
function putAside({ dir }: Recorded, path: string, content: Content): string {
  const bytes = content ?? Buffer.alloc(0);
  for (let n = 1; ; n += 1) {
    const name = `recovered/${n > 1 ? `${n}/` : ''}${path}`;
    const file = `${dir}/${name}`;
    const isFree = !statOf(file) && !obstaclesIn(dir)(name);
    if (isFree) writeAtomically(file, bytes);
    if (isFree || sameContent(readDiskFile(file).content, bytes)) return file;
  }
}

function recoverFile(run: Recorded, history: FileHistory, losses: Loss[]): Outcome {
  const { path, states } = history;
  const [now, file] = [states.at(-1) as State, `${run.plan.root}/${path}`];
  const { content, mode, conflicts, displaced } = losses.length ? repair(now, losses) : redo(now, undoneIn(history));
  const writers = unique(losses.flatMap(({ work }) => work.writer.agent ?? []));
  const aside = (): string => putAside(run, path, content);
  const isFolder = statOf(file)?.isDirectory() && !now.mode && holdsFiles(file);
  const obstacle = obstaclesIn(run.plan.root)(path) ?? (isFolder ? path : undefined);
  if (obstacle) return { kind: 'recovery-blocked', path, writers, obstacle, aside: aside() };
  if (now.unkept || conflicts)
    return { kind: now.unkept ? 'recovery-unsafe' : 'recovery-conflicts', path, writers, aside: aside() };
  if (!sameContent(readDiskFile(file).content, now.content())) return { kind: 'just-changed', path };
  const overwriter = displaced && putAside(run, path, displaced);
  writeDiskFile(file, { content, mode });
  observe(run.ledger, { paths: [path], by: losses.length ? RECOVERY : { ...RECOVERY, how: 'redo' } });
  return { kind: 'recovered', path, writers, aside: overwriter, undone: !losses.length || undefined };
}

function whyNot({ histories }: Chronicle, path: string): Outcome {
  const reason = histories.find((history) => history.path === path)?.states.find((state) => state.unkept)?.unkept;
  return reason ? { kind: 'no-copy', path, reason } : { kind: 'nothing-lost', path };
}

/** Recovers those of some files that one ledger knows a loss in. For the others it returns why not. */
function recoverFrom(run: Recorded, typed: string[], cwd: string): Map<string, Outcome> {
  const chronicle = readChronicle(run.ledger);
  const byPath = new Map(chronicle.histories.map((history) => [history.path, history]));
  // A link may since have taken the place of a lost file's folder.
  const isBehindLink = (path: string): boolean => byPath.has(path) && !!obstaclesIn(run.plan.root)(path);
  const traceOf = tracesIn(chronicle, rolesIn(run));
  const outcomeFor = memoize((path: string): Outcome => {
    const history = byPath.get(path);
    if (!history) return whyNot(chronicle, path);
    const [[undo], losses] = [undoneIn(history), toRecover(traceOf(history).losses)];
    // Whichever came last is taken back. The other is for the next call.
    const isLater = ({ verdict, after }: Loss): boolean =>
      verdict !== 'dropped' && after.position > (undo?.after.position ?? 0);
    if (undo && !losses.some(isLater)) return recoverFile(run, history, []);
    return losses.length ? recoverFile(run, history, losses) : whyNot(chronicle, path);
  });
  const paths = typed.map((one) => (isBehindLink(one) ? one : repositoryPath(run, one, cwd)));
  // A file that goes may make room for a folder, or the other way round.
  for (const path of paths) if (byPath.get(path)?.states.at(-1)?.mode) outcomeFor(path);
  return new Map(typed.map((one, n) => [one, outcomeFor(paths[n] as string)]));
}

/** Puts lost edits back into one file or several. On a conflict a file stays as it is. */
export function recover(typed: string | string[], { cwd = '.' }: RunOptions = {}): RunResult {
  const outcomes = new Map<string, Outcome>();
  const pending = (): string[] =>
    [typed].flat().filter((one) => (outcomes.get(one)?.kind ?? 'nothing-lost') === 'nothing-lost');
  const inUse = recordInUse(cwd);
  const tryRecord = (record: Recorded): void => {
    for (const [one, outcome] of recoverFrom(record, pending(), cwd)) outcomes.set(one, outcome);
  };
  if (inUse?.plan.manifests.length) observeTree(inUse);
  if (inUse) tryRecord(inUse);
  for (const record of pending().length ? earlierRecords(requireCheckout(inUse?.plan.root ?? cwd), inUse) : []) {
    const paths = pending();
    tryRecord(record);
    const back = paths.flatMap((one) => {
      const outcome = outcomes.get(one);
      return outcome?.kind === 'recovered' ? outcome.path : [];
    });
    if (inUse && back.length) observe(inUse.ledger, { paths: back, by: RECOVERY });
    if (!pending().length) break;
  }
  const all = outcomes.size
    ? unique(outcomes.values())
    : [{ kind: 'nothing-recorded', root: requireCheckout(cwd).root } as const];
  return resultOf(
    all.every(({ kind }) => kind === 'recovered'),
    all,
    inUse?.plan.command,
  );
}
