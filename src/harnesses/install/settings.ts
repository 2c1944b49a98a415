// Whether a harness would run the hooks in its settings.

import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { ToolError } from '../../base/errors.ts';
import { createSource, locate, placeIn } from '../../base/source.ts';
import { statOf } from '../../repo/checkout.ts';
import type { SettingsRules } from '../harness.ts';
import type { HarnessWith } from '../registry.ts';
import { misfitIn } from './shape.ts';

export function positionIn(file: string, text: string, offset: number): string {
  const { line, column } = locate(placeIn(createSource(file, text), offset));
  return `${file}:${line}:${column}`;
}

interface SettingsFile {
  /** Why the harness would not load it, with the position. */
  fault?: string;
  at(path: JSONPath): { value: unknown; position: string } | undefined;
}

const spell = (path: JSONPath): string =>
  path.length
    ? `\`${path.map((key, n) => (typeof key === 'number' ? `[${key}]` : n ? `.${key}` : key)).join('')}\``
    : 'the whole';

function syntaxFault(text: string, { error, offset }: ParseError): [number, string] {
  const [code, before] = [printParseErrorCode(error), text.slice(0, offset).trimEnd()];
  if (code === 'InvalidCommentToken') return [offset, 'a comment is not valid JSON'];
  if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset)))
    return [before.length - 1, 'a trailing comma is not valid JSON'];
  return [offset, `not valid JSON (${code})`];
}

function readSettings(root: string, file: string, { comments, shape }: SettingsRules): SettingsFile {
  const path = resolve(root, file);
  const text = statOf(path)?.isFile() ? readFileSync(path, 'utf8').replace(/^\ufeff/, '') : '';
  const errors: ParseError[] = [];
  const tree = parseTree(text.trim() ? text : '{}', errors, { disallowComments: !comments }) as Node;
  const at: SettingsFile['at'] = (keys) => {
    const node = findNodeAtLocation(tree, keys);
    return node && { value: getNodeValue(node), position: positionIn(file, text, node.offset) };
  };
  if (errors[0]) {
    const [offset, cause] = syntaxFault(text, errors[0]);
    return { at, fault: `${positionIn(file, text, offset)}: ${cause}` };
  }
  const misfit = misfitIn(getNodeValue(tree), shape?.() ?? {});
  return {
    at,
    fault: misfit && `${at(misfit.path)?.position ?? file}: ${spell(misfit.path)} must be ${misfit.expected}`,
  };
}

/** Throws if a hook in the first of a harness's settings files would never run. */
export function requireLiveSettings(
  root: string,
  { name, settings, hooks: { rules = {} } }: HarnessWith<'hooks'>,
): void {
  const refuse = (why: string): never => {
    throw new ToolError(`${why}, so the guard would never run. Nothing was changed.`);
  };
  const project = settings.map((file) => readSettings(root, file, rules));
  if (project[0]?.fault) refuse(`${project[0].fault}. With that, \`${name}\` does not load the file`);
  const { offSwitch } = rules;
  if (!offSwitch) return;
  const user = rules.user?.(process.env, homedir());
  const switchIn = ({ fault, at }: SettingsFile) => (fault ? undefined : at(offSwitch.path));
  const users = user && switchIn(readSettings(root, user.file, rules));
  const isOff = (set: typeof users): boolean => set?.value === offSwitch.value;
  const deciding = user?.wins && isOff(users) ? users : (project.map(switchIn).findLast(Boolean) ?? users);
  if (isOff(deciding)) refuse(`${deciding?.position}: ${spell(offSwitch.path)} is ${offSwitch.value}`);
}
