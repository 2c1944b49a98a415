// A claim as people and models type it. One that is almost a path must not pass for the name of a new file.

import { expand, hasWildcard, toGlob } from '../../base/globs/glob.ts';
import { looksLikeFile, nameOf } from '../../base/paths.ts';
import { code } from '../../base/quote.ts';

interface Tree {
  kind(path: string): string | undefined;
  filesUnder(dir: string): readonly string[];
}

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

/** Each takes off one layer, and leaves the path as its first group. */
const DECORATIONS = [
  /^(?:["“„«]\s*(.*?)\s*["”“»]|['‘](.*)['’]|`+(.*?)`+|<(.*)>|\*\*([^*/].*[^*/])\*\*)$/s,
  /^["“”„«‘`](.*)$|^(.*)["“”»’`]$/s,
  /^\[[^\]]*\]\(<?([^()]+?)>?\)$|^\[\[([^\]]+\.\w+)\]\]$|^\[([^[\]]+\/[^[\]]+)\]$|^\(([^()]+\/[^()]+)\)$/,
  /^(?:[-•] |\[[ xX]\] |file:\/\/|(?:new|create|edit|modify|update|file|path):? )(.+)$/is,
  // A remark.
  /^(.*\S)\s+(?:\([^()]*\)|\[[^[\]]*\])$/s,
  /^(.*?(?:\.\w+|[/*`"”]))(?:\s+(?:[—–]|--?|\/\/|#|←|<-)\s(?!\S*[./]\w\S*(?:$| - )).*|\s*[—–].*|:\s.*)$/s,
  // A place in the file.
  /^(.*\.\w+)(?::L?\d[\d:L,–-]*|::?[A-Za-z_$][\w$.:]*(?:\(\))?|#[^/]*|@L?\d+|\([^()/]*\)|\?[\w=&]{2,}|,? (?:lines? |L)\d[\d ,L–-]*)$/s,
  /^(.*[^./])(?:[.,;:!…。，；]|\.{3})$|^(.*\/)(?:[,;:…]|\.{3})$/s,
];

const plain = (text: string): string => text.replaceAll('\\', '/').replace(/^\.\/|\/$/g, '');

/** The path in a claim, without its quotes, line numbers, remarks and full stops. A file's real name stays whole. */
export function undecorated(claim: string, tree: Tree): string {
  let text = claim.trim();
  for (let rounds = 0; rounds < 8 && text.length < 1024 && !tree.kind(plain(text)); rounds += 1) {
    const seen = text
      .replace(INVISIBLE, '')
      .replace(/[\u00a0\u202f]/g, ' ')
      .replace(/[∕／]/g, '/')
      .replace(/[\u2010\u2011]/g, '-');
    const inner = DECORATIONS.map((pattern) => pattern.exec(seen)?.slice(1).find(Boolean)).find(Boolean);
    // A model mentions a file with `@`, and a link escapes its spaces.
    const unmarked = seen.replace(/^@/, '').replaceAll('%20', ' ');
    const next = (tree.kind(plain(unmarked)) ? unmarked : seen === text ? (inner ?? seen) : seen).trim();
    if (next === text || !next) break;
    text = next;
  }
  return text;
}

export interface Doubt {
  invalid: string;
  help: string;
}

/** Whether brackets that are no route's name were meant as a class of characters. */
function hasClass(path: string, tree: Tree): boolean {
  if (/\[[!^][^\]]+\]|\[(?:\w-\w)+[\w.]?\]/.test(path)) return true;
  const name = nameOf(path);
  if (!/\[\w+\]/.test(name) || /^\[(?:id|\w{4,})\]/.test(name)) return false;
  const members = /\[(\w+)\]/.exec(name)?.[1] ?? '';
  const readings = [...members].map((member) => path.slice(0, -name.length) + name.replace(/\[\w+\]/, member));
  return readings.some((reading) => expand({ glob: toGlob(reading), except: [] }, tree).length);
}

/** Why a claim that matches no file should not be taken for new ones, if it should not. */
export function doubtAbout(claim: string, tree: Tree): Doubt | undefined {
  const path = plain(claim);
  if (hasClass(path, tree))
    return {
      invalid: 'has a class of characters, but brackets are literal here',
      help: 'Write the choices in braces, as `{a,b}`, or use `?`.',
    };
  if (/[@+!?*]\([^()]*\)(?!\/)|\|/.test(path) || /\.[*+]\\\.|\$$/.test(claim))
    return {
      invalid: 'is written as an extended or regular expression',
      help: 'Patterns have `*`, `**`, `?` and `{a,b}`.',
    };
  const words = claim.split(/\s+/).map((word) => undecorated(word, tree));
  if (words.length < 2) return undefined;
  const inside = words.find(
    (word, n) =>
      (/[./]/.test(word) && /\w/.test(word) && tree.kind(plain(word)) && (n > 0 || !looksLikeFile(path))) ||
      (n < words.length - 1 && /\/.*\.[a-z]\w*$|\*/.test(word)),
  );
  if (inside)
    return {
      invalid: `has other words around ${code(inside)}`,
      help: 'Give each path as a claim of its own, and put the rest in the task. A leading `!` excludes.',
    };
  return looksLikeFile(path) || hasWildcard(path) || claim.includes('/')
    ? undefined
    : { invalid: 'is no path in this repository', help: 'Name files or directories. End a new directory with `/`.' };
}
