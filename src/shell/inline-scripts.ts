import { looksLikeFile } from '../base/paths.ts';
import type { WriteAction } from './effects.ts';

export interface ScriptWrite {
  path: string;
  action: WriteAction;
  /** It is one of the strings that a loop goes over, and so a path only if there is such a file. */
  guessed?: boolean;
}

/** A quoted path or a variable, perhaps inside `Path(…)`. */
const VALUE = String.raw`(?:(?:pathlib\.)?Path\(\s*)?(?<value>'[^'\n{}$]+'|"[^"\n{}$]+"|[A-Za-z_]\w*)\s*\)?`;
const ASSIGNMENT = new RegExp(String.raw`(?<![\w.])(?<name>\w+)\s*=\s*(?:${VALUE}[ \t]*(?=[;,\n]|$))?`, 'g');

/** The calls by which Python, JavaScript and Ruby write a file. */
const WRITES: [WriteAction, RegExp][] = [
  ['edit', new RegExp(String.raw`\bopen\(\s*${VALUE}\s*,\s*(?:mode\s*=\s*)?['"](?:[wax]|r\+)`, 'g')],
  ['edit', new RegExp(String.raw`(?<![\w./] ?)${VALUE}\.write_(?:text|bytes)\(`, 'g')],
  [
    'edit',
    new RegExp(String.raw`\b(?:(?:write|append)(?:Text)?File(?:Sync)?|(?:File|Bun)\.write)\(\s*${VALUE}\s*,`, 'g'),
  ],
  [
    'delete',
    new RegExp(
      String.raw`\b(?:(?:rm|unlink)Sync|os\.(?:remove|unlink)|shutil\.rmtree|File\.delete)\(\s*${VALUE}\s*[,)]`,
      'g',
    ),
  ],
  ['delete', new RegExp(String.raw`(?<![\w./] ?)${VALUE}\.unlink\((?=\)|missing)`, 'g')],
];

/** The strings in the list, or the keys of the map, that a loop gives to a variable. */
function loopedOver(name: string, source: string): string[] {
  const loop = new RegExp(
    String.raw`\bfor\s*\(?(?:(?:const|let) )?[[(]?${name}\b[\w\s,\])]{0,80}?\s(?:in|of)\s+(?:Object\.\w+\(|sorted\()?(\w*)`,
  ).exec(source);
  const [whole = '', collection] = loop ?? [];
  const isGlob = collection === 'glob';
  const assigned = collection && !isGlob ? new RegExp(String.raw`\b${collection}\s*=\s*`).exec(source) : loop;
  const rest = assigned ? source.slice(assigned.index + (assigned === loop ? whole : assigned[0]).length) : '';
  const listed = /^(?:\.i?glob)?[[({]((?:'[^'\n]*'|"[^"\n]*"|[^\]})'"]){0,2000})/.exec(rest)?.[1] ?? '';
  return [...listed.matchAll(/'([^'\n]*)'|"([^"\n]*)"/g)]
    .map(([, single, double]) => single ?? double ?? '')
    .filter(looksLikeFile);
}

/** The files that a script given on the command line plainly writes. Any other path makes it an unknown program. */
export function scriptWrites(script: string): ScriptWrite[] {
  if (/\bchdir\(/.test(script)) return [];
  // Long strings are the text being written, which may itself be code.
  const source = script.replace(/("""|'''|`)[\s\S]*?\1/g, '()');
  const calls = WRITES.flatMap(([action, pattern]) => [...source.matchAll(pattern)].map((call) => ({ action, call })));
  const assignments = calls.length ? [...source.matchAll(ASSIGNMENT)] : [];
  return calls.slice(0, 256).flatMap(({ action, call }): ScriptWrite | ScriptWrite[] => {
    const given = call.groups?.value ?? '';
    const value = /^['"]/.test(given)
      ? given
      : assignments.findLast(({ groups, index }) => groups?.name === given && index < call.index)?.groups?.value;
    if (value && /^['"]/.test(value)) return { path: value.slice(1, -1), action };
    return value ? [] : loopedOver(given, source).map((path) => ({ path, action, guessed: true }));
  });
}
