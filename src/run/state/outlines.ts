// What each brief of a run takes from its manifest. It is kept apart from the plan, which the guard reads at each call.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { errorCode } from '../../base/errors.ts';
import type { AgentOutline } from '../../briefs/agent-brief.ts';
import type { DispatcherOutline } from '../../briefs/dispatcher-brief.ts';

type Outline = AgentOutline | DispatcherOutline;

/** `brief` is the name of the brief's file. */
const fileOf = (dir: string, brief: string): string => `${dir}/outlines/${brief}.json`;

export function saveOutline(dir: string, brief: string, outline: Outline): void {
  mkdirSync(`${dir}/outlines`, { recursive: true });
  writeFileSync(fileOf(dir, brief), JSON.stringify(outline));
}

/** Undefined if it is damaged, or an earlier release started the run. The brief then stays as it was written. */
export function loadOutline<Kind extends Outline>(dir: string, brief: string): Kind | undefined {
  try {
    const outline: Kind | null = JSON.parse(readFileSync(fileOf(dir, brief), 'utf8'));
    return typeof outline?.opening === 'string' ? outline : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}
