import { liveView } from '../repo/live-view.ts';
import type { GuardMode } from './install/hook-command.ts';
import { harnessesWith } from './registry.ts';
/** The tool of the resident guard that hooks call. It is in no list, so no model sees it. */
export const HOOK_TOOL = 'hook';

/** The mode that a project's own hook asks for. A plugin keeps to it. */
export function modeOfProject(project: string): GuardMode {
  const view = liveView(project);
  const settings = harnessesWith('projectVariable')
    .map(({ settings: [file = ''] }) => view.read(file) ?? '')
    .join();
  return (/ guard --(one-writer|runs-only)/.exec(settings)?.[1] as GuardMode | undefined) ?? 'default';
}
