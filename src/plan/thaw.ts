// A run's frozen agents as claimants again, so that a grant or another plan is judged as a manifest is.

import { expand, holds, type PathSet, spellGlob } from '../base/globs/glob.ts';
import { atLine, type Spot } from '../base/source.ts';
import { DISPATCHER } from '../formats/manifest.ts';
import { without } from '../ownership/holdings.ts';
import type { Claim, Claimant } from '../ownership/owner.ts';
import { Ownership } from '../ownership/ownership.ts';
import type { Repo } from '../repo/repo.ts';
import { claimsOf, type FrozenClaim, type Member, type RunState, readsOf } from './frozen.ts';
import type { Company } from './plan.ts';

export function thawClaim(
  { glob, except, via, shared, takes, op, basis, text }: FrozenClaim,
  holder: string,
  at: Spot,
  repo: Repo,
): Claim {
  const set = { glob, except };
  return {
    ...set,
    holder,
    at,
    via,
    shared,
    takes,
    text: text ?? spellGlob(glob),
    verdict: { op, basis, reason: '' },
    files: expand(set, repo),
  };
}

const plainClaims = (sets: PathSet[], via: Claim['via'], holder: string, at: Spot, repo: Repo): Claim[] =>
  sets.map((set) => thawClaim({ ...set, via, op: 'targeted', basis: 'structure' }, holder, at, repo));

export function thawAgent(member: Member, repo: Repo): Claimant {
  const { id, location: at } = member;
  return {
    ...member,
    at,
    state: member.turn.state,
    writes: claimsOf(member).map((claim) => thawClaim(claim, id, at, repo)),
    reads: plainClaims(readsOf(member), 'reads', id, at, repo),
    resources: member.resources.map((resource) => ({ ...resource, at })),
    commands: member.commands.map(({ text, effects }) => ({ text: { value: text, at }, effects })),
    allow: member.allow.map(({ rule }) => rule),
  };
}

/** Everyone in a run but those of one plan, whose grants and finished turns are kept for its next version. */
export function companyIn({ plan, agents }: RunState, repo: Repo, except?: string): Company {
  const manifests = plan.manifests.filter(({ name }) => name !== except);
  const leads = (key: 'dispatcher' | 'afterwards', via: Claim['via']): Claim[] =>
    manifests.flatMap((manifest) => plainClaims(manifest[key], via, DISPATCHER, atLine(manifest.name), repo));
  const replaced = new Map(agents.filter((member) => member.plan === except).map((member) => [member.id, member]));
  return {
    agents: agents.filter((member) => member.plan !== except).map((member) => thawAgent(member, repo)),
    dispatcher: leads('dispatcher', 'owns'),
    afterwards: leads('afterwards', 'afterwards'),
    update(agent) {
      const member = replaced.get(agent.id);
      if (!member) return;
      if (member.turn.state === 'done') agent.state = 'done';
      // A numbered file that it has made since no longer looks new.
      for (const claim of agent.writes)
        claim.takes =
          member.writes.find(({ glob, takes }) => takes && spellGlob(glob) === spellGlob(claim.glob))?.takes ??
          claim.takes;
      const kept = (claims: Claim[]): Claim[] =>
        without(claims, member.turn.givenUp).map((claim) =>
          // The plan's tasks know their claims by identity.
          Object.assign(claims.find(({ glob, via }) => glob === claim.glob && via === claim.via) ?? claim, {
            except: claim.except,
            files: claim.files.filter((path) => holds(claim, path)),
          }),
        );
      if (member.turn.givenUp.length) Object.assign(agent, { writes: kept(agent.writes), reads: kept(agent.reads) });
      agent.writes.push(...member.turn.grants.map((claim) => thawClaim(claim, agent.id, agent.at, repo)));
    },
  };
}

/** A company by itself. */
export function ownershipAmong({ agents, dispatcher, afterwards }: Company): Ownership<Claimant> {
  const lead: Claimant = {
    ...{ id: DISPATCHER, index: agents.length, plan: '', after: [], isolation: 'shared', op: 'targeted' },
    ...{ at: dispatcher[0]?.at ?? atLine(''), writes: dispatcher, reads: [], resources: [], commands: [], allow: [] },
  };
  return new Ownership(agents, lead, afterwards);
}
