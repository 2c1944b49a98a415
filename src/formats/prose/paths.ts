import { looksLikeFile, nameOf } from '../../base/paths.ts';
import { ROOT_FILES } from '../../generated/plan-words.ts';

export interface ProsePath {
  path: string;
  /** Where it stands in the text. */
  start: number;
  end: number;
  /** What the words before it say: to change it, only to look at it or leave it, or neither. */
  role: 'changed' | 'cited' | 'unclear';
}

const EXTENSIONS = new Set(
  `ts tsx js jsx mjs cjs mts cts json jsonc jsonl md mdx txt rst yaml yml toml ini cfg conf xml html htm css scss sass less vue svelte astro
  py pyi ipynb go mod sum rs java kt kts scala rb erb php cs csproj sln razor xaml swift c h cc cpp hpp dart ex exs heex lua sh bash ps1 bat
  sql prisma graphql gql proto tf gradle properties lock svg png ico csv gd tscn sol zig plist j2 hbs example tfvars hcl nix cmake bzl mk jl hs clj elm wgsl glsl liquid ejs pug njk twig cshtml resx arb xcstrings storyboard tres tex psm1 dockerfile json5 ndjson tsv webmanifest podspec gemspec rake kql bicep fs vb mm cxx hxx cu ino adoc mjml`.split(
    /\s+/,
  ),
);
/** Bare names that mean the file at the root, whatever directory the text is about. */
export const AT_THE_ROOT = new RegExp(`^(?:\\.|${ROOT_FILES})`, 'i');
const PRODUCT =
  /^(?:node|next|nuxt|vue|react|three|chart|express|nest|d3|p5|auth|ember|alpine|pdf|video|discord|socket|day|moment|nextauth|highlight|fabric|pixi|anime|leaflet|ethers|web3|transformers|tone)\.js$/i;
const TOKEN = /(`{1,8})([^`\n]+)\1|[^\s`|,;"“”<>→]{0,400}\{[^\s{}]*\}[^\s`|,;"“”<>→]*|[^\s`|,;"“”<>→]+/g;

const CITATION =
  /(?:\b(?:per|see|from|following|follows?|according to|(?:described|defined|specified|documented|listed|shown|outlined|found|used|done|as|patterns?|examples?|spec|logic|schemas?|criteria|scenarios|steps) (?:in|of|by)|based on|like|similar to|same as|match(?:es|ing)?|mirror(?:s|ing)?|against|using|uses?|via|references?|referencing|refer to|ref|cf|e\.g|imports?|importing|reads?|reading|calls?|calling|loads?|loading|parses?|parsing|depends on|requires?|extends|wrapping|consistent with|compatible with|instead of|not|except|than)\b\W*(?:(?:the|existing|our|its|in) )*|@)$/i;
const CHANGE_VERBS =
  'add|append|adjust|amend|bump|change|correct|create|delete|document|edit|extend|fix|generate|implement|insert|modify|move|patch|refactor|register|remove|rename|replace|rewrite|save|touch|update|wire|write';
const LOOK_VERBS =
  'analy[sz]e|audit|check|compare|confirm|consult|execute|inspect|look|read|review|run|see|study|validate|verify';
const VERB = new RegExp(
  `(?:^|[,:(*—–-] ?|\\[[ xX]\\] |\\b(?:and|then|also|or|to|please|must|should|not|never|n['’]t) )(?:(${CHANGE_VERBS})|(${LOOK_VERBS}))\\b`,
  'gi',
);
const NEGATED = /\b(?:not|never|n['’]t|without|avoid|leave|no changes?)\b(?:(?!\b(?:but|instead|then)\b)[^,;])*$/i;

function balanced(text: string): string {
  let path = text;
  for (let previous = ''; path !== previous; ) {
    previous = path;
    const excess = (open: string, close: string): number => path.split(open).length - path.split(close).length;
    path = path
      .replace(/^['‘]|[.:!'’]+$|\?$|['’]s$/, '')
      .replace(/^\*\*(?=[\w.])(.*)\*\*$/, '$1')
      .replace(/(?<=\.\w+)\*\*$|^\*\*(?=\w)/, '');
    for (const [open, close] of ['()', '[]']) {
      const wrapped = path.startsWith(open as string) && path.indexOf(close as string) === path.length - 1;
      if (wrapped || (path.startsWith(open as string) && excess(open as string, close as string) > 0))
        path = path.slice(1);
      if (path.endsWith(close as string) && excess(open as string, close as string) < 0) path = path.slice(0, -1);
    }
  }
  return path;
}

/** The path that a word spells, less line ranges and punctuation. `listed` words stand where a path is expected. */
export function asPath(word: string, listed: boolean): string | undefined {
  if (word.length > 400 || !/[./\\]|file$|^[A-Z]{6,}$/.test(word)) return undefined;
  const path = balanced(
    balanced(word.replace(/^\[[^\]]*\]\((?!\w+:)([^)]+)\)\W*$/, '$1')).replace(
      /(?<=\.\w+)(?:::?[\w~].*|#.*|\(.*)$/,
      '',
    ),
  )
    .replace(/\\([_*[\]])/g, word.includes('/') ? '$1' : '$&')
    .replaceAll('\\', '/');
  if (
    !/[A-Za-z\xc0-\uffff*]/.test(path) ||
    /^\w+:\/\/|^[@~$-]|^www\.|[=&"]|\s\S*\s|\(\)|\.{3}(?!\w+\])|…|^\/+$|^\*+$/.test(path)
  )
    return undefined;
  const name = nameOf(path);
  const extension = /\.([a-z\d]+)$/.exec(name)?.[1] ?? '';
  const isFile = EXTENSIONS.has(extension)
    ? name !== `.${extension}` && !PRODUCT.test(path)
    : (looksLikeFile(name) && !/.\./.test(name)) ||
      /^(?:(?:firestore|storage)\.rules|Dockerfile\.\w+|go\.work)$/.test(name);
  if (/\s/.test(path) && !(listed && isFile && /^[^\s/]+\//.test(path))) return undefined;
  // Without a file's name, a leading slash is a URL's route.
  if (path.startsWith('/') && !(isFile || /^\/(?:Users|home|mnt|workspaces?|root)\//.test(path))) return undefined;
  if (isFile)
    return /^[\w-]+\.[a-z]+\/[\w-]+\.[a-z]+$/i.test(path) && EXTENSIONS.has(/\.(\w+)\//.exec(path)?.[1] ?? '')
      ? undefined
      : path;
  if (/^\.env\b/.test(name) || (listed && /^\.[a-z][\w.-]+$/.test(path) && !EXTENSIONS.has(extension))) return path;
  if (!path.includes('/') || path.includes(':')) return undefined;
  return listed || /\/\**$/.test(path) || /^[a-z]{2,8}$/.test(extension) ? path : undefined;
}

function roleAfter(lead: string): ProsePath['role'] {
  const sentence =
    lead
      .split(/[.;!?]\s|\n\s*(?:\n|[-*+]\s|\d+\.\s)/)
      .at(-1)
      ?.trimStart() ?? '';
  const verb = [...sentence.matchAll(VERB)].at(-1);
  const removal = /^(?:remove|delete|move)$/i.test(verb?.[1] ?? '') && /\bfrom (?:the )?$/i.test(sentence);
  if (
    NEGATED.test(sentence.slice(0, (verb?.index ?? sentence.length) + (verb?.[0].length ?? 0)).slice(-40)) ||
    (CITATION.test(sentence) && !removal)
  )
    return 'cited';
  return verb ? (verb[1] ? 'changed' : 'cited') : 'unclear';
}

/** The paths in a text. Every reader of prose finds them here. */
export function pathsIn(text: string, listed = false): ProsePath[] {
  const found: ProsePath[] = [];
  for (const { 0: token, 2: span, index } of text.matchAll(TOKEN)) {
    const path = asPath(span?.trim() ?? token, listed || (!!span && /^[\w.-]+(?:\/[\w.()[\]-]+){2,}$/.test(span)));
    if (!path) continue;
    const start = index + Math.max(0, token.indexOf(path));
    const previous = found.at(-1);
    const gap = previous && index - previous.end < 16 ? text.slice(previous.end, index) : undefined;
    const continues = previous && gap !== undefined && /^[`\s,+&]*(?:and|or)?\s*$/.test(gap);
    const lead = text.slice(Math.max(0, index - 240), index);
    let role = continues ? previous.role : roleAfter(lead);
    // A verb governs a second path only through a word such as "in" or "to"; otherwise that one is an aside.
    const since = previous ? lead.slice(Math.max(0, previous.end - index + lead.length)) : '';
    if (
      role === 'changed' &&
      previous &&
      !continues &&
      !since.match(VERB) &&
      !/(?:\b(?:in|to|into|at|and)|→|->)\s*$/.test(since)
    )
      role = 'unclear';
    found.push({ path, start, end: Math.min(start + path.length, index + token.length), role });
  }
  return found;
}
