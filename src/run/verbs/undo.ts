import { ToolError } from '../../base/errors.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { type DiskFile, holdsFiles, obstaclesIn, readDiskFile, writeDiskFile } from '../../ledger/disk.ts';
import { enter } from '../../ledger/entries.ts';
import { isBinary } from '../../ledger/lines.ts';
import { exists, lastContent, sameContent } from '../../ledger/states.ts';
import { diskModeOf, runsOf } from '../../ledger/work/file-work.ts';
import type { Cut } from '../../ledger/work/share.ts';
import { changesBy, type FileWork, workOf } from '../../ledger/work/work.ts';
import type { Blob } from '../../repo/blobs.ts';
import { statOf } from '../../repo/checkout.ts';
import { commitOf } from '../../repo/git.ts';
import { declined, type RunResult, succeeded } from '../outcomes/result.ts';
import { type Authors, enterChanges, exclusively, findAuthors, shownId } from '../work/authors.ts';
import { doubtfulFiles, entanglement, opaqueFiles, RESTING } from '../work/obstacles.ts';
import { indexWithout, stage } from '../work/shared-index.ts';
import type { WorkOptions } from './diff.ts';

/** What the disk is to hold, with the line ends that the file has or had there. */
function onDisk({ history, intake }: FileWork, blob: Blob | null): DiskFile {
  if (!blob) return { content: null };
  const last = history.states.findLast(exists);
  const hasCrlf = !isBinary(blob.content) && !!last?.content()?.includes('\r\n') && intake.normalises;
  const content = hasCrlf
    ? Buffer.from(blob.content.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')
    : blob.content;
  return { content, mode: intake.trustsMode || !last?.mode ? diskModeOf(blob, last?.mode) : last.mode };
}

async function undo(authors: Authors): Promise<RunResult> {
  const { record, chronicle, ids } = authors;
  const [{ root }, agents] = [record.plan, ids.map(shownId)];
  const head = commitOf(root, 'HEAD') ?? null;
  const work = workOf(chronicle, head, ids);
  const tangle = entanglement(work, authors, head, RESTING);
  if (tangle) return declined(record, { kind: 'undo-rests', ...tangle });
  if (work.opaque.length) return declined(record, ...opaqueFiles(work, authors));
  const files = work.files.filter(({ shares }) => changesBy(shares, ids).length);
  if (!files.length) return declined(record, { kind: 'no-work', agents }, ...doubtfulFiles(work, authors));

  const paths = files.map(({ path }) => path);
  const changes = files.map((file) => {
    const { blob, strands } = file.shares.cutWithout(changesBy(file.shares, ids)) as Cut;
    return { ...file, strands, next: onDisk(file, blob) };
  });
  const going = new Set(changes.flatMap(({ path, next }) => (next.content ? [] : `${root}/${path}`)));
  for (const { path, history, next } of changes) {
    const [now, obstacle] = [readDiskFile(`${root}/${path}`), obstaclesIn(root)(path)];
    if (now.unkept) return declined(record, { kind: 'restore-unsafe', path, reason: now.unkept });
    const isBlocked = obstacle
      ? !going.has(`${root}/${obstacle}`)
      : !now.mode && !!statOf(`${root}/${path}`) && holdsFiles(`${root}/${path}`, going);
    if (next.content && isBlocked) return declined(record, { kind: 'undo-blocked', path });
    if (!obstacle && !sameContent(now.content, lastContent(history)))
      return declined(record, { kind: 'just-changed', path });
  }
  // Lines that stayed staged would go into the next commit.
  const complaint = await stage(root, indexWithout(root, files, ids, head));
  if (complaint) throw new ToolError(complaint);
  // A file that goes may make room for a folder.
  for (const { path, strands, next } of changes.sort((a, b) => Number(!!a.next.content) - Number(!!b.next.content))) {
    enter(record.ledger, [{ type: 'undone', path, strands: runsOf(strands) }]);
    writeDiskFile(`${root}/${path}`, next);
    enterChanges(authors, [path], { agent: DISPATCHER, how: 'undo' });
  }
  return succeeded(record, { kind: 'undone', agents, paths }, ...doubtfulFiles(work, authors));
}

/** Takes the uncommitted lines of one agent or several out of the working tree. `recover` puts them back. */
export async function undoWork(typed: string | string[], { cwd = '.', command }: WorkOptions = {}): Promise<RunResult> {
  const find = (): Authors => findAuthors([typed].flat(), cwd, command);
  return exclusively(find(), async () => undo(find()));
}
