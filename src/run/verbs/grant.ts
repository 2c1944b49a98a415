import { unique } from '../../base/collections.ts';
import { ToolError } from '../../base/errors.ts';
import { hasErrors } from '../../base/finding.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { placeIn } from '../../base/source.ts';
import { formatNamed } from '../../formats/registry.ts';
import { keep } from '../../ledger/create.ts';
import { enter } from '../../ledger/entries.ts';
import { createClaimReader } from '../../ownership/claims/reader.ts';
import { numberTakenBy } from '../../ownership/conflicts/numbers.ts';
import { type Claim, filesOf } from '../../ownership/owner.ts';
import { settle, testFilesFor } from '../../ownership/settle.ts';
import { freezeClaim } from '../../plan/freeze.ts';
import { type Member, manifestOf, newTo } from '../../plan/frozen.ts';
import { companyIn, ownershipAmong } from '../../plan/thaw.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import type { Repo } from '../../repo/repo.ts';
import { lintConflicts } from '../../rules/lint.ts';
import { declined, type Outcome, type RunOptions, type RunResult, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { repositoryPath } from './typed-paths.ts';

/** Typed paths as claims of an agent's own class, or the reason why they are none. */
function readClaims(run: Run, agent: Member, paths: string[], repo: Repo): Claim[] | Outcome {
  const reader = createClaimReader(repo, new Set(run.plan.planFiles));
  const typed = paths.map((value) => ({ value, at: placeIn({ file: '', text: value }, 0, value.length) }));
  const claims = reader.read(agent.id, 'grant', typed);
  const [[fault], [problem]] = [reader.faults, reader.problems];
  if (fault) return { kind: 'grant-outside', claim: fault.claim.value, reason: fault.detail };
  if (problem) return { kind: 'grant-invalid', message: problem.message, help: problem.help };
  if (!claims.length)
    return {
      kind: 'grant-invalid',
      message: 'That names no file.',
      help: 'An exclusion only narrows a path beside it.',
    };
  const { op, basis, adds = false } = agent.grants;
  return claims
    .map((claim) => ({ ...claim, at: agent.location, verdict: { op, basis, reason: '' } }))
    .map((claim) => ({ ...claim, takes: numberTakenBy(claim, adds, repo) }));
}

async function widen(run: Run, agent: Member, paths: string[], repo: Repo): Promise<RunResult> {
  const { id } = agent;
  if (agent.turn.state === 'done') return declined(run, { kind: 'grant-too-late', agent: id });
  const claims = readClaims(run, agent, paths, repo);
  if (!Array.isArray(claims)) return declined(run, claims);

  // Work that has been merged lies in the shared tree.
  const isMerged = (member: Member): boolean =>
    !!member.worktree && member.turn.state === 'done' && !unmergedTip(run, member);
  const agents = run.agents.map((member): Member => (isMerged(member) ? { ...member, isolation: 'shared' } : member));
  const ownership = ownershipAmong(companyIn({ ...run, agents }, repo));
  const reserved = ownership.reservedAmong(claims);
  if (reserved) return declined(run, { kind: 'grant-reserved', agent: id, paths: [reserved] });

  const { writes } = ownership.owner(id);
  const held = writes.length;
  writes.push(...claims);
  const request = { claims: (claim: Claim) => claims.includes(claim), agents: () => false };
  const settled = await settle(ownership, testFilesFor(ownership.agents, repo, run.plan.config), repo, request);
  const [excess] = settled.problems;
  if (excess) return declined(run, { kind: 'grant-invalid', message: excess.message, help: excess.help });
  const { format } = manifestOf(run.plan, agent);
  const findings = lintConflicts(
    { ...settled, manifest: { format, traits: formatNamed(format)?.traits ?? {} } },
    run.plan.config,
  );
  if (hasErrors(findings))
    return declined(run, {
      kind: 'grant-collides',
      agent: id,
      findings: findings.filter(({ severity }) => severity === 'error'),
    });

  const gained = writes.slice(held);
  if (!agent.worktree) {
    observeTree(run);
    keep(run.ledger, gained.flatMap(filesOf));
  }
  const frozen = gained.map((claim) => freezeClaim(claim, run.plan.planFiles));
  enter(run.ledger, [{ type: 'turn', agent: id, gained: newTo(agent, frozen) }]);
  record(run, { type: 'granted', agent: id, claims: frozen });
  const spelt = (some: Claim[]): string[] => unique(some.map(({ glob }) => spellGlob(glob)));
  return succeeded(
    run,
    { kind: 'granted', agent: id, claims: spelt(claims), tests: spelt(gained.slice(claims.length)) },
    ...findings.map((finding): Outcome => ({ kind: 'grant-warning', finding })),
  );
}

/** Widens an agent's claim, if its manifest would be accepted with the wider claim. */
export async function grant(id: string, paths: string[], { cwd = '.' }: RunOptions = {}): Promise<RunResult> {
  const opened = openRun(cwd);
  requireMember(opened, id);
  if (!paths.length) throw new ToolError('name the paths to grant.');
  const inRepository = paths.map((typed) => repositoryPath(opened, typed, cwd) || '.');
  const repo = await openRepo(opened.plan.root);
  return withLock(opened.dir, 'turns', () => {
    const run = opened.store.load();
    return widen(run, requireMember(run, id), inRepository, repo);
  });
}
