import type { WriteAction } from './effects.ts';

export interface ScriptWrite {
  path: string;
  action: WriteAction;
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

/** The files that a script given on the command line plainly writes. Any other path makes it an unknown program. */
export function scriptWrites(script: string): ScriptWrite[] {
  if (/\bchdir\(/.test(script)) return [];
  // Long strings are the text being written, which may itself be code.
  const source = script.replace(/("""|'''|`)[\s\S]*?\1/g, '()');
  const calls = WRITES.flatMap(([action, pattern]) => [...source.matchAll(pattern)].map((call) => ({ action, call })));
  const assignments = calls.length ? [...source.matchAll(ASSIGNMENT)] : [];
  return calls.slice(0, 256).flatMap(({ action, call }) => {
    const given = call.groups?.value ?? '';
    const value = /^['"]/.test(given)
      ? given
      : assignments.findLast(({ groups, index }) => groups?.name === given && index < call.index)?.groups?.value;
    return value && /^['"]/.test(value) ? { path: value.slice(1, -1), action } : [];
  });
}
