import type { CommandRow } from '../../generated/config.ts';
import type { ToolEvent } from '../../harnesses/event.ts';
import type { RepoView } from '../../repo/repo.ts';
import type { Effect } from '../../shell/effects.ts';

/** The `command` of an effect that a file tool has, not a shell. */
export const FILE_TOOL = '';

/** Every tool's action in the terms of the command analyser, so that one judge serves them all. */
export async function effectsOfEvent(
  { action, cwd }: ToolEvent,
  view: RepoView,
  rows: CommandRow[] = [],
): Promise<Effect[]> {
  const cause = { command: FILE_TOOL, cwd };
  if (action.kind === 'read') return [{ kind: 'read', path: action.path, ...cause }];
  if (action.kind === 'write') {
    return action.files.map(({ path, whole }) => ({
      kind: 'write',
      action: whole ? 'overwrite' : 'edit',
      target: { path },
      source: 'caller',
      ...cause,
    }));
  }
  if (action.kind !== 'shell') return [];
  return (await import('../../shell/analyse.ts')).analyse(action.command, { view, cwd: action.cwd, rows });
}

export const changesAnything = (effect: Effect): boolean =>
  effect.kind === 'reach' || (effect.kind === 'write' && !effect.target?.path.startsWith('/dev/'));

/** A person has switched the refusals off, in the environment that the harness was started with. */
export const isLifted = (env: NodeJS.ProcessEnv): boolean => /^(?:off|0|false)$/i.test(env.LINT_BRIEFS_GUARD ?? '');
