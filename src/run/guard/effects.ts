import type { ToolEvent } from '../../harnesses/event.ts';
import type { Setting } from '../../shell/analyse.ts';
import type { Effect } from '../../shell/effects.ts';

/** The `command` of an effect that a file tool has, not a shell. */
export const FILE_TOOL = '';

/** What a call does. For a shell call, `analyse` says the same of another command from the same place. */
export interface Reading {
  effects: Effect[];
  analyse?(command: string): Effect[];
}

/** Every tool's action in the terms of the command analyser, so that one judge serves them all. */
export async function readCall({ action, cwd }: ToolEvent, setting: Omit<Setting, 'cwd'>): Promise<Reading> {
  const cause = { command: FILE_TOOL, cwd };
  if (action.kind === 'read') return { effects: [{ kind: 'read', path: action.path, ...cause }] };
  if (action.kind === 'write')
    return {
      effects: action.files.map(({ path, whole }) => ({
        kind: 'write',
        action: whole ? 'overwrite' : 'edit',
        target: { path },
        source: 'caller',
        ...cause,
      })),
    };
  if (action.kind !== 'shell') return { effects: [] };
  const { analyse } = await import('../../shell/analyse.ts');
  return {
    effects: analyse(action.command, { ...setting, cwd: action.cwd }),
    analyse: (command) => analyse(command, { ...setting, cwd }),
  };
}

export const changesAnything = (effect: Effect): boolean =>
  effect.kind === 'reach' || (effect.kind === 'write' && !effect.target?.path.startsWith('/dev/'));

/** A person has switched the refusals off, in the environment that the harness was started with. */
export const isLifted = (env: NodeJS.ProcessEnv): boolean => /^(?:off|0|false)$/i.test(env.LINT_BRIEFS_GUARD ?? '');
