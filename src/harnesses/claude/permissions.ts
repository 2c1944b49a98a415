import { isAbsolute } from '../../base/paths.ts';
import type { Needs } from '../harness.ts';

/** An edit rule takes a pattern of gitignore's kind, with two slashes before an absolute path. */
const below = (dir: string): string => `Edit(${isAbsolute(dir) ? '/' : ''}${dir.replace(/[[\]*?\\]/g, '\\$&')}/**)`;

export const claudePermissions = ({ commands, edits, outside }: Needs): Record<string, string[]> => ({
  allow: [...edits.map(below), ...commands.map((command) => `Bash(${command} *)`)],
  additionalDirectories: outside,
});
