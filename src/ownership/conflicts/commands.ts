import { once } from '../../base/collections.ts';
import { below, child, isAbsolute, isWithin, worktreesDir } from '../../base/paths.ts';
import type { Isolation } from '../../formats/manifest.ts';
import type { Repo, RepoView } from '../../repo/repo.ts';
import { stashingHook } from '../../shell/commit-hooks.ts';
import { judge } from '../judge.ts';
import type { Claimant, Owner } from '../owner.ts';
import type { Ownership } from '../ownership.ts';
import { agentScope, type Scope } from '../scope.ts';
import type { CommandConflict } from './conflict.ts';
/** The tree as an agent will see it. A worktree has the same files in another place. */
export function plannedView(repo: Repo, id: string, isolation: Isolation): RepoView {
  if (isolation === 'shared') return repo;
  const root = child(worktreesDir(repo.root), id);
  function real(path: string): string {
    const inside = isAbsolute(path) ? (isWithin(root, path) ? below(root, path) : undefined) : path;
    // A new worktree has no link to anyone's dependencies.
    if (inside !== undefined) return inside.includes('node_modules') ? inside : repo.real(inside);
    const elsewhere = repo.real(path);
    return isAbsolute(elsewhere) ? elsewhere : child(repo.root, elsewhere);
  }
  return { ...repo, root, real };
}

/** Returns the scope in which an agent's commands will be judged. */
export function plannedScopes(repo: Repo): (ownership: Ownership, agent: Owner) => Scope {
  const hook = once(() => stashingHook(repo, repo.history.commitHook()));
  return (ownership, agent) =>
    agentScope(ownership, agent, ownership.besides(agent), {
      view: plannedView(repo, agent.id, agent.isolation),
      otherCheckouts: [worktreesDir(repo.root), ...(agent.isolation === 'worktree' ? [repo.root] : [])],
      stashingHook: hook,
    });
}

export function findCommandConflicts(ownership: Ownership<Claimant>, repo: Repo): CommandConflict[] {
  const scopeOf = plannedScopes(repo);
  return ownership.agents
    .filter(({ commands, state }) => state !== 'done' && commands.some(({ effects }) => effects.length))
    .flatMap((agent) => {
      const scope = scopeOf(ownership, agent);
      return agent.commands.flatMap((command): CommandConflict | [] => {
        const violation = judge(command.effects, scope);
        return violation ? { kind: 'command', agents: [agent], command, violation } : [];
      });
    });
}
