import { withDrive } from '../base/paths.ts';
import { claude } from './claude/harness.ts';
import { codex } from './codex/harness.ts';
import { copilot } from './copilot/harness.ts';
import { cursor } from './cursor/harness.ts';
import { gemini } from './gemini/harness.ts';
import type { Dialect, Harness, Payload } from './harness.ts';
import { opencode } from './opencode/harness.ts';
/** The first harness that has a feature is the default for it. */
export const HARNESSES: readonly Harness[] = [claude, codex, copilot, gemini, cursor, opencode];

/** Reads whatever no other dialect recognises. */
export const DEFAULT_DIALECT = claude.dialects[0] as Dialect;

/** Later harnesses imitate earlier ones, so they are asked first. */
export const dialectOf = (payload: Payload): Dialect =>
  HARNESSES.toReversed()
    .flatMap(({ dialects }) => dialects)
    .find(({ recognises }) => recognises(payload)) ?? DEFAULT_DIALECT;

export type HarnessWith<Feature extends keyof Harness> = Harness & Required<Pick<Harness, Feature>>;

export const harnessesWith = <Feature extends keyof Harness>(feature: Feature): HarnessWith<Feature>[] =>
  HARNESSES.filter((harness): harness is HarnessWith<Feature> => harness[feature] !== undefined);

/** Those that `install` can add the guard to. */
export const INSTALLABLE = HARNESSES.filter(({ hooks, extension }) => hooks ?? extension);

/** Where the harness that runs this hook was started, if it says. */
export const projectDirIn = (env: NodeJS.ProcessEnv): string | undefined =>
  harnessesWith('projectVariable')
    .map(({ projectVariable }) => env[projectVariable] && withDrive(env[projectVariable]))
    .find(Boolean);

/** Whether a subagent of some type can change files. `read` gives the text of a file in the repository. */
export const canWrite = (type: string, read: (path: string) => string | undefined): boolean =>
  !harnessesWith('definitions').some(
    ({ definitions: { dir, extension, readOnlyTypes, isReadOnly } }) =>
      readOnlyTypes.includes(type) || (/^[\w-]+$/.test(type) && isReadOnly(read(`${dir}/${type}.${extension}`) ?? '')),
  );

/** A harness's own type of subagent, which is none of ours, whatever ours are called. */
export const isBuiltInType = (type: string): boolean =>
  harnessesWith('definitions').some(({ definitions: { readOnlyTypes, writingTypes = [] } }) =>
    [...readOnlyTypes, ...writingTypes].includes(type),
  );
