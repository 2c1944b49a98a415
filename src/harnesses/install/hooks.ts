import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { ToolError } from '../../base/errors.ts';
import { MARKER_DIR, statOf } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';
import type { Harness } from '../harness.ts';
import { type HarnessWith, INSTALLABLE } from '../registry.ts';
import { type GuardMode, HOOK_MARK, HOOK_SECONDS, hookCommand } from './hook-command.ts';
import { positionIn, requireLiveSettings } from './settings.ts';
import { isMap } from './shape.ts';

type Group = { matcher?: string; hooks?: { command?: unknown }[] };

const isOurs = (hook: { command?: unknown } | null): boolean => String(hook?.command).startsWith(HOOK_MARK);

function hooksIn(text: string, file: string): Record<string, Group[]> {
  const errors: ParseError[] = [];
  const settings = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error)
    throw new ToolError(
      `${positionIn(file, text, error.offset)}: not valid JSON (${printParseErrorCode(error.error)}). Nothing was changed.`,
    );
  const hooks = settings?.hooks ?? {};
  if (isMap(settings) && isMap(hooks) && Object.values(hooks).every(Array.isArray))
    return hooks as Record<string, Group[]>;
  throw new ToolError(`${file} is not an object whose \`hooks\` maps events to lists. Nothing was changed.`);
}

/** Makes our entries in a settings file exactly `wanted`, by edits that leave everything else in it. */
function withHooks(original: string, file: string, wanted: Record<string, Group>): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent[0] === ' ' ? indent.length : 4,
    eol: original.includes('\r\n') ? '\r\n' : '\n',
  };
  let text = original;
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, ['hooks', ...path], value, { formattingOptions }));
  };
  const present = hooksIn(text, file);
  for (const event of new Set([...Object.keys(present), ...Object.keys(wanted)])) {
    const groups = present[event] ?? [];
    const ours = groups.filter((group) => group?.hooks?.some?.(isOurs));
    if (isDeepStrictEqual(JSON.parse(JSON.stringify(ours)), wanted[event] ? [wanted[event]] : [])) continue;
    const others = groups.flatMap((group) => {
      const hooks = ours.includes(group) ? group.hooks?.filter((hook) => !isOurs(hook)) : undefined;
      return hooks ? (hooks.length ? { ...group, hooks } : []) : group;
    });
    if (!ours.length) set([event, -1], wanted[event]);
    else
      set([event], others.length || wanted[event] ? [...others, ...(wanted[event] ? [wanted[event]] : [])] : undefined);
  }
  if (text !== original && !Object.keys(hooksIn(text, file)).length) set([], undefined);
  return text;
}

/** The settings file that holds our hooks. */
export const hooksFile = ({ settings }: Harness): string => settings[0] as string;

function rewrite(root: string, harness: Harness, wanted: Record<string, Group>): boolean {
  const file = hooksFile(harness);
  const path = `${root}/${file}`;
  const [, mark = '', saved = ''] = /^(\ufeff?)([\s\S]*)$/.exec(statOf(path) ? readFileSync(path, 'utf8') : '') ?? [];
  const original = saved.trim() ? saved : '{}\n';
  const text = withHooks(original, file, wanted);
  if (text === original) return false;
  if (/^\{\s*\}\s*$/.test(text)) rmSync(path);
  else writeAtomically(path, mark + text);
  return true;
}

/** Adds the guard to a harness's project settings. Returns whether that changed them. */
export function installHooks(root: string, harness: HarnessWith<'hooks'>, mode: GuardMode): boolean {
  const { events, starts, ends, watched, perSecond = 1 } = harness.hooks;
  const hook = (forTools: boolean, seconds = HOOK_SECONDS): object[] => [
    { type: 'command', command: hookCommand(mode, forTools), timeout: seconds * perSecond },
  ];
  const wanted: Record<string, Group> = Object.fromEntries(
    Object.entries(events).map(([event, matcher]) => [event, { matcher, hooks: hook(true) }]),
  );
  if (ends && mode !== 'runs-only') {
    for (const event of [...starts, ends.subagent]) wanted[event] = { hooks: hook(false) };
    // Harnesses give this one little time.
    wanted[ends.session] = { hooks: hook(false, 3) };
  }
  requireLiveSettings(root, harness);
  const changed = rewrite(root, harness, wanted);
  if (watched) mkdirSync(`${root}/${watched}`, { recursive: true });
  return changed;
}

export const uninstallHooks = (root: string, harness: Harness): boolean => rewrite(root, harness, {});

/** `lifecycle` asks for a hook that also hears agents start, as those with no manifest need. */
export const isGuardInstalled = (root: string, lifecycle = false): boolean =>
  INSTALLABLE.some((harness) => {
    const file = `${root}/${hooksFile(harness)}`;
    const text = statOf(file)?.isFile() ? readFileSync(file, 'utf8') : '';
    return text.includes(HOOK_MARK) && (!lifecycle || text.includes(MARKER_DIR) || text.includes('--one-writer'));
  });
