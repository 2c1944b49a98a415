import { unique } from '../../base/collections.ts';
import { ToolError } from '../../base/errors.ts';
import { anyHolds, type PathSet, spellGlob } from '../../base/globs/glob.ts';
import { commonPath } from '../../base/globs/intersect.ts';
import { code } from '../../base/quote.ts';
import { isVersion, readEntries } from '../../ledger/entries.ts';
import { type Claim, isBrought } from '../../ownership/owner.ts';
import { claimsOf, type Member, readsOf } from '../../plan/frozen.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import type { Repo } from '../../repo/repo.ts';
import { rewriteBriefs } from '../current-briefs.ts';
import { declined, type Outcome, type RunOptions, type RunResult, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, record, requireMember } from '../state/run.ts';
import { changedInWorktree } from '../worktrees/branches.ts';
import { repositoryPath, typedClaims } from './typed-paths.ts';

const spelt = (sets: PathSet[]): string[] => unique(sets.map(({ glob }) => spellGlob(glob)));

function readPaths(run: Run, { id }: Member, paths: string[], repo: Repo): Claim[] | Outcome {
  const { claims, fault, problem } = typedClaims(run, id, paths, repo);
  const invalid = (message: string, help: string): Outcome => ({ kind: 'release-invalid', message, help });
  if (fault) return invalid(`${code(fault.claim.value)} ${fault.detail}.`, 'Name files of the claim.');
  if (problem) return invalid(problem.message, problem.help);
  return !claims.length || claims.some(({ except }) => except.length)
    ? invalid('An exclusion cannot be released.', 'Name only what is given up.')
    : claims;
}

/** The files that an agent may have changed so far. In the shared tree, it first puts them on record as its own. */
function workedOn(run: Run, agent: Member): string[] {
  if (agent.worktree) return changedInWorktree(run, agent);
  observeTree(run);
  return readEntries(run.ledger)
    .filter(isVersion)
    .flatMap(({ type, unchanged, owners, path }) =>
      type === 'version' && !unchanged && owners?.includes(agent.id) ? path : [],
    );
}

function giveUp(run: Run, agent: Member, paths: string[], repo: Repo): RunResult {
  const { id, turn } = agent;
  if (turn.state === 'done') return succeeded(run, { kind: 'release-too-late', agent: id });
  const named = readPaths(run, agent, paths, repo);
  if (!Array.isArray(named)) return declined(run, named);
  const meeting = (sets: PathSet[]): Claim[] =>
    named.filter((one) => sets.some((set) => commonPath(one, set) !== undefined));
  const claims = claimsOf(agent);
  const held = meeting([...claims, ...readsOf(agent)]);
  const wanted = meeting(turn.wants.flatMap((want) => want.claims)).filter((one) => !held.includes(one));
  const unheld = named.filter((one) => !held.includes(one) && !wanted.includes(one));
  if (unheld.length) return declined(run, { kind: 'release-unheld', agent: id, paths: spelt(unheld) });

  // A test or a list that came with a file goes with it.
  const tests = claims.filter(
    ({ via, text = '', glob }) => isBrought({ via }) && anyHolds(held, text) && !anyHolds(held, glob.base),
  );
  const sets = [...named, ...tests];
  record(run, {
    type: 'gave-up',
    agent: id,
    globs: sets.map(({ glob }) => glob),
    workedOn: unique(workedOn(run, agent)).filter((path) => anyHolds(sets, path) && anyHolds(claims, path)),
  });
  rewriteBriefs(run);
  const outcomes: (Outcome & { paths: string[] })[] = [
    { kind: 'released', agent: id, paths: spelt(held), tests: spelt(tests) },
    { kind: 'withdrawn', agent: id, paths: spelt(wanted) },
  ];
  return succeeded(run, ...outcomes.filter((outcome) => outcome.paths.length));
}

/** Takes files out of an agent's claim, or withdraws its request for them. What it has changed there stays its work. */
export async function release(id: string, paths: string[], { cwd = '.' }: RunOptions = {}): Promise<RunResult> {
  const opened = openRun(cwd);
  requireMember(opened, id);
  if (!paths.length) throw new ToolError('name the paths to release.');
  const inRepository = paths.map((typed) => repositoryPath(opened, typed, cwd) || '.');
  const repo = await openRepo(opened.plan.root);
  return withLock(opened.dir, 'turns', () => {
    const run = opened.store.load();
    return giveUp(run, requireMember(run, id), inRepository, repo);
  });
}
