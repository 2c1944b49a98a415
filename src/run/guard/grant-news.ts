import type { Member } from '../../plan/frozen.ts';
import type { Run } from '../state/run.ts';
import { openWants } from '../state/wants.ts';
import type { News } from './inbox.ts';
import { typedFrom } from './notices.ts';

/** Tells an agent that another wants its files, and that the files which it was refused have come free. */
export function newsOfGrants(run: Run, { id, turn }: Member, cwd: string): News[] {
  const typed = (paths: string[]): string[] => paths.slice(0, 20).map((path) => typedFrom(cwd, run.plan.root, path));
  return (turn.state === 'ready' ? openWants(run) : []).flatMap(({ agent, want, holders, queued }): News | [] => {
    const key = `${agent} ${want.at} ${want.paths}`;
    const paths = holders.get(id);
    if (paths?.length)
      return {
        key: `wanted ${key}`,
        notice: { kind: 'files-wanted', agent: id, by: agent, paths, typed: typed(paths) },
      };
    return agent === id && !holders.size && !queued
      ? { key: `free ${key}`, notice: { kind: 'files-free', agent, paths: want.paths, typed: typed(want.paths) } }
      : [];
  });
}
