import { ToolError } from '../../base/errors.ts';
import { expand, isFileGlob, type PathSet, spellGlob } from '../../base/globs/glob.ts';
import { commonPath } from '../../base/globs/intersect.ts';
import { code } from '../../base/quote.ts';
import { list } from '../../base/words.ts';
import { keep } from '../../ledger/create.ts';
import { enter } from '../../ledger/entries.ts';
import { createClaimResolver } from '../../ownership/claims/resolve.ts';
import { isReportFile } from '../../plan/classify.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import { type RunOptions, type RunResult, refused, succeeded } from '../result.ts';
import { orderOf } from '../state/order.ts';
import { observeTree } from '../state/recording.ts';
import { claimsOf, loadRun, type Member, openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { repositoryPath } from './typed-paths.ts';

export function sharedPath(ours: readonly PathSet[], theirs: readonly PathSet[]): string | undefined {
  for (const one of ours) {
    for (const other of theirs) {
      const path = commonPath(one, other);
      if (path !== undefined) return path;
    }
  }
  return undefined;
}

/** The part of some claims that an agent does not hold yet. */
export const newTo = (agent: Member, claims: PathSet[]): PathSet[] =>
  claims.map(({ glob, except }) => ({ glob, except: [...except, ...claimsOf(agent).map((held) => held.glob)] }));

/** With whom more claims for an agent would collide, if with anyone. */
export function collision(run: Run, agent: Member, claims: PathSet[]): string | undefined {
  const order = orderOf(run);
  for (const other of run.agents) {
    const together = !agent.worktree && !other.worktree;
    const beside =
      order.concurrent(agent.id, other.id) ||
      (other !== agent && other.turn.state === 'ready' && agent.turn.state === 'ready');
    const written = beside ? sharedPath(claims, claimsOf(other)) : undefined;
    // Finished work in another tree still has to be merged with this agent's.
    if (written && (other.turn.state !== 'done' || agent.worktree || (!together && unmergedTip(run, other))))
      return `${code(written)} belongs to ${code(other.id)}`;
    const read = beside && together && other.turn.state !== 'done' ? sharedPath(claims, other.reads) : undefined;
    if (read) return `${code(other.id)} reads ${code(read)}`;
  }
  const lead = sharedPath(claims, [...run.plan.dispatcher, ...run.plan.afterwards]);
  return lead && `${code(lead)} is the dispatcher’s`;
}

/** Widens an agent's claim, if that collides with nobody. */
export async function grant(id: string, paths: string[], { cwd = '.' }: RunOptions = {}): Promise<RunResult> {
  const opened = openRun(cwd);
  requireMember(opened, id);
  if (!paths.length) throw new ToolError('name the paths to grant.');
  const repo = await openRepo(opened.plan.root);
  const resolver = createClaimResolver(repo);
  const claims: PathSet[] = [];
  for (const typed of paths) {
    const resolved = resolver.resolve(repositoryPath(opened, typed, cwd) || '.');
    if (!('globs' in resolved))
      return refused(`Not granted: ${code(typed)} ${'outside' in resolved ? resolved.outside : resolved.invalid}.`);
    claims.push(
      ...resolved.globs.map((glob) => ({
        glob,
        except: isFileGlob(glob) ? [] : opened.plan.paperwork.map((base) => ({ base, rest: '' })),
      })),
    );
  }

  return withLock(opened.dir, 'turns', () => {
    const run = loadRun(opened.dir);
    const agent = requireMember(run, id);
    if (agent.turn.state === 'done')
      return refused(
        `Not granted: ${code(agent.id)} has finished. The dispatcher can run ${code(`${run.plan.command} run reopen ${agent.id}`)}.`,
      );
    const isReport = ({ glob }: PathSet): boolean =>
      isFileGlob(glob) && isReportFile(glob.base) && !repo.kind(glob.base);
    const why =
      agent.op === 'read-only' && !claims.every(isReport)
        ? `${code(agent.id)} is read-only`
        : collision(run, agent, claims);
    if (why) return refused(`Not granted: ${why}. Leave it, and report what is needed to the dispatcher.`);
    if (!agent.worktree) {
      observeTree(run);
      keep(
        run.ledger,
        claims.flatMap((set) => (isFileGlob(set.glob) ? set.glob.base : expand(set, repo))),
      );
    }
    enter(run.ledger, [{ type: 'turn', agent: agent.id, gained: newTo(agent, claims) }]);
    record(run, { type: 'granted', agent: agent.id, claims });
    return succeeded(
      `${code(agent.id)} may now change ${list(
        claims.map(({ glob }) => code(spellGlob(glob))),
        8,
      )}.`,
    );
  });
}
