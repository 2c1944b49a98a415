import { ToolError } from '../../base/errors.ts';
import { anyHolds } from '../../base/globs/glob.ts';
import { type DiskFile, readDiskFile, writeDiskFile } from '../../ledger/disk.ts';
import { readEntries } from '../../ledger/entries.ts';
import { claimsOf, type Member } from '../../plan/frozen.ts';
import { Shares } from '../guard/shares.ts';
import { declined, type RunOptions, type RunResult, succeeded } from '../outcomes/result.ts';
import { baselineOf } from '../state/baseline.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, requireMember, treeOf } from '../state/run.ts';
import { repositoryPath } from './typed-paths.ts';

function baseline(run: Run, agent: Member, path: string): DiskFile {
  const file = baselineOf(run, agent, readEntries(run.ledger))(path);
  if (file.unkept) throw new ToolError(`no copy of ${path} could be kept: ${file.unkept}.`);
  return file;
}

/** A file as it was when an agent's turn began. */
export function showBaseline(id: string, typed: string, { cwd = '.' }: RunOptions = {}): Buffer {
  const run = openRun(cwd, { orEnded: true });
  const agent = requireMember(run, id);
  const path = repositoryPath(run, typed, cwd);
  const { content } = baseline(run, agent, path);
  if (!content) throw new ToolError(`there was no file ${path} when the turn of ${agent.id} began.`);
  return content;
}

/** Writes that over the file. A redirection would empty the file first, even if there were nothing to show. */
export function restoreBaseline(id: string, typed: string, { cwd = '.' }: RunOptions = {}): RunResult {
  const run = openRun(cwd);
  const agent = requireMember(run, id);
  const path = repositoryPath(run, typed, cwd);
  if (agent.turn.state !== 'ready' || !anyHolds(claimsOf(agent), path))
    return declined(run, { kind: 'restore-unclaimed', agent: agent.id, path });
  const file = `${treeOf(run, agent)}/${path}`;
  const [then, now] = [baseline(run, agent, path), readDiskFile(file)];
  if (now.unkept) return declined(run, { kind: 'restore-unsafe', path, reason: now.unkept });
  observeTree(run);
  const shares = new Shares(run, agent);
  const agents = shares.has(path) ? shares.othersAt(path) : [];
  if (agents.length) return declined(run, { kind: 'restore-shared', path, agents });
  writeDiskFile(file, { ...then, mode: then.mode ?? now.mode });
  if (!agent.worktree) observeTree(run, { everywhere: false, paths: [path], by: { agent: agent.id, how: 'restore' } });
  return succeeded(run, { kind: 'restored', agent: agent.id, path });
}
