import type { PathSet } from '../../base/globs/glob.ts';
import { worktreesDir } from '../../base/paths.ts';
import type { Refusal, Scope } from '../../ownership/judge.ts';
import { checkoutsOf, requireCheckout } from '../../repo/checkout.ts';
import type { RepoView } from '../../repo/repo.ts';
import { commandHead } from '../../shell/effects.ts';
import { atWork, claimsOf, type Run } from '../state/run.ts';
import type { Caller } from './caller.ts';

const EVERYTHING = { base: '', rest: '**' };
const DEPENDENCIES = { base: '', rest: '**/node_modules/**' };

/** Every path that none of the sets holds. */
function complement(sets: PathSet[]): PathSet[] {
  const holes = sets.flatMap(({ except }) => except);
  const lacks = (set: PathSet, hole: PathSet['glob']): boolean =>
    !set.except.some(({ base, rest }) => base === hole.base && rest === hole.rest);
  return [
    { glob: EVERYTHING, except: [...sets.map(({ glob }) => glob), ...(sets.length ? [DEPENDENCIES] : [])] },
    ...holes.map((hole) => ({ glob: hole, except: sets.filter((set) => lacks(set, hole)).map(({ glob }) => glob) })),
  ];
}

/** What the command judge needs to know of a caller, as the run stands now. */
export function scopeOf(run: Run, { role, agent }: Caller, view: RepoView): Scope {
  const { plan } = run;
  const others = atWork(run).filter((other) => other !== agent);
  const inSharedTree = others.filter(({ worktree }) => !worktree);
  const isOff = ({ rule }: Refusal): boolean => plan.config.rules[rule] === 'off';
  const common = { view, siblings: others.flatMap(claimsOf), stashingHook: () => plan.stashingHook };

  // Git keeps no record of a main checkout whose git directory lies elsewhere, as a submodule's does.
  const elsewhere = (): string[] =>
    [worktreesDir(plan.root), plan.root, ...checkoutsOf(requireCheckout(plan.root))].filter(
      (root) => root !== view.root,
    );
  if (agent) {
    const ready = agent.turn.state === 'ready';
    return {
      ...common,
      claims: ready ? claimsOf(agent) : [],
      siblings: [...common.siblings, ...plan.dispatcher],
      // Its worktree is its own affair only during its turn.
      worktree: ready && !!agent.worktree,
      alone: ready && agent.alone && !inSharedTree.length,
      otherCheckouts: elsewhere(),
      ownDatabase: agent.ownDatabase,
      allows: (refusal) =>
        isOff(refusal) ||
        (ready &&
          agent.allow.some(
            ({ rule, commands }) =>
              rule === refusal.rule && (!commands.length || commands.includes(commandHead(refusal.command))),
          )),
    };
  }

  const held = inSharedTree.flatMap((other) => [...claimsOf(other), ...other.reads]);
  return {
    ...common,
    claims: role === 'stranger' ? [] : complement(role === 'dispatcher' ? held : []),
    examples: role === 'dispatcher' ? plan.dispatcher : [],
    worktree: false,
    alone: role !== 'stranger' && !inSharedTree.length,
    otherCheckouts: role === 'stranger' ? elsewhere() : others.flatMap(({ worktree }) => worktree?.dir ?? []),
    allows: (refusal) =>
      isOff(refusal) ||
      (role === 'unknown' && refusal.rule === 'command-outside-claim') ||
      (role !== 'stranger' &&
        !inSharedTree.length &&
        (refusal.rule === 'tree-wide-command' || (refusal.rule === 'command-outside-claim' && !refusal.paths.length))),
  };
}
