import { unique } from '../../base/collections.ts';
import { ToolError } from '../../base/errors.ts';
import type { Finding } from '../../base/finding.ts';
import { spellGlob } from '../../base/globs/glob.ts';
import { DISPATCHER } from '../../formats/manifest.ts';
import { formatNamed } from '../../formats/registry.ts';
import { keep } from '../../ledger/create.ts';
import { enter } from '../../ledger/entries.ts';
import { conflictsOf } from '../../ownership/conflicts/conflict.ts';
import { numberTakenBy } from '../../ownership/conflicts/numbers.ts';
import { type Claim, filesOf } from '../../ownership/owner.ts';
import { type Settlement, settle, testFilesFor } from '../../ownership/settle.ts';
import { freezeClaim } from '../../plan/freeze.ts';
import { type Member, manifestOf, newTo } from '../../plan/frozen.ts';
import { companyIn, ownershipAmong } from '../../plan/thaw.ts';
import { openRepo } from '../../repo/git-repo.ts';
import { withLock } from '../../repo/lock.ts';
import type { Repo } from '../../repo/repo.ts';
import { lintConflicts } from '../../rules/lint.ts';
import { rewriteBriefs } from '../current-briefs.ts';
import { declined, type Outcome, type RunOptions, type RunResult, succeeded } from '../outcomes/result.ts';
import { observeTree } from '../state/recording.ts';
import { openRun, type Run, record, requireMember } from '../state/run.ts';
import { unmergedTip } from '../worktrees/branches.ts';
import { aheadInQueue, type Denial, noteDenial, untilWorthAsking, type Waiting } from './grant-queue.ts';
import { repositoryPath, typedClaims } from './typed-paths.ts';

export interface GrantOptions extends RunOptions {
  /** If other agents have the files, queues for them for this many seconds. */
  wait?: number;
}

/** Typed paths as claims of an agent's own class, or the reason why they are none. */
function readClaims(run: Run, agent: Member, paths: string[], repo: Repo): Claim[] | Outcome {
  const { claims, fault, problem } = typedClaims(run, agent.id, paths, repo);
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

/** Those whose turns must end for a finding to go. If no turn's end would do, only the dispatcher can help. */
function blockersIn({ agents }: Finding, { ownership, conflicts }: Settlement, id: string): string[] {
  const others = agents.filter((other) => ownership.concurrent(ownership.owner(id), ownership.owner(other)));
  // A number stays taken when its agent has finished.
  const isOverNumber = conflictsOf(conflicts, 'number').some(
    (one) => `${one.agents.map((each) => each.id)}` === `${agents}`,
  );
  return others.length && !isOverNumber ? others : [DISPATCHER];
}

async function widen(run: Run, agent: Member, paths: string[], repo: Repo): Promise<RunResult | Denial> {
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
  const deny = (outcome: Denial['outcome'], contested: string[], agents: string[]): Denial => ({
    outcome,
    claims: claims.map(({ glob, except }) => ({ glob, except })),
    contested,
    agents,
  });
  if (reserved) return deny({ kind: 'grant-reserved', agent: id, paths: [reserved] }, [], [DISPATCHER]);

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
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length)
    return deny(
      { kind: 'grant-collides', agent: id, findings: errors },
      errors.flatMap((finding) => finding.paths),
      errors.flatMap((finding) => blockersIn(finding, settled, id)),
    );

  const gained = writes.slice(held);
  const ahead = aheadInQueue(run, agent, claims);
  if (ahead) return deny({ kind: 'grant-behind', agent: id, ...ahead }, ahead.paths, ahead.agents);
  if (!agent.worktree) {
    observeTree(run);
    keep(run.ledger, gained.flatMap(filesOf));
  }
  const frozen = gained.map((claim) => freezeClaim(claim, run.plan.planFiles));
  enter(run.ledger, [{ type: 'turn', agent: id, gained: newTo(agent, frozen) }]);
  record(run, { type: 'granted', agent: id, claims: frozen });
  rewriteBriefs(run);
  const spelt = (some: Claim[]): string[] => unique(some.map(({ glob }) => spellGlob(glob)));
  return succeeded(
    run,
    { kind: 'granted', agent: id, claims: spelt(claims), tests: spelt(gained.slice(claims.length)) },
    ...findings.map((finding): Outcome => ({ kind: 'grant-warning', finding })),
  );
}

/** Widens an agent's claim, if its manifest would be accepted with the wider claim. */
export async function grant(id: string, paths: string[], { cwd = '.', wait }: GrantOptions = {}): Promise<RunResult> {
  const opened = openRun(cwd);
  const member = requireMember(opened, id);
  if (!paths.length) throw new ToolError('name the paths to grant.');
  const inRepository = paths.map((typed) => repositoryPath(opened, typed, cwd) || '.');
  const waiting: Waiting | undefined =
    wait === undefined ? undefined : { seconds: wait, until: Date.now() + wait * 1000 };
  for (;;) {
    const repo = await openRepo(opened.plan.root);
    const answer = await withLock(opened.dir, 'turns', async () => {
      const run = opened.store.load();
      const agent = requireMember(run, id);
      const result = await widen(run, agent, inRepository, repo);
      return 'ok' in result ? result : noteDenial(run, agent, result, waiting);
    });
    if ('ok' in answer) return answer;
    await untilWorthAsking(opened, member.id, answer, cwd);
  }
}
