import { addTo } from '../../base/collections.ts';
import { addAttribute, implementedType, readUseTree } from './item-parts.ts';
import {
  type Attributes,
  createScope,
  type Import,
  IN_CRATE,
  type Item,
  type Outline,
  PRIVATE,
  PUBLIC,
  type Scope,
  stemOf,
} from './scope.ts';
import { after, isName, type Tokens } from './tokens.ts';

/** The tokens between two brackets, or all of a file. */
interface Group {
  start: number;
  end: number;
  holds: 'items' | 'code' | 'members' | 'fields' | 'variants';
  /** The group whose scope this one is in, unless it has its own. */
  around?: Group;
  scope?: Scope;
  /** The type that its members belong to. */
  owner?: string;
  variants?: string[];
  isWrapped?: boolean;
}

/** What stands before an item's keyword. */
interface Head {
  visibility: number;
  attributes: Attributes;
}

/** Where the paths of a file are. */
export interface Layout {
  /** The scope of each token. It is undefined for those that declare a name, and for `use` declarations. */
  scopes: (Scope | undefined)[];
}

const KINDS = new Map<string, Item['kind']>([
  ['mod', 'module'],
  ...['struct', 'enum', 'union', 'trait', 'type'].map((keyword) => [keyword, 'type'] as const),
  ...['fn', 'const', 'static'].map((keyword) => [keyword, 'value'] as const),
  ['macro_rules', 'macro'],
  ['macro', 'macro'],
  ['crate', 'crate'],
]);
/** The attributes that make a macro of a function. */
const PROCEDURAL = new Map<string, Item['kind']>([
  ['proc_macro', 'macro'],
  ['proc_macro_attribute', 'attribute'],
  ['proc_macro_derive', 'attribute'],
]);
const BODIES: Record<string, Group['holds']> = {
  mod: 'items',
  impl: 'members',
  trait: 'members',
  struct: 'fields',
  union: 'fields',
  enum: 'variants',
};
const QUALIFIERS = new Set(['unsafe', 'safe', 'async', 'const', 'extern', '"', 'default', 'auto']);
/** Between a keyword and its name. `static ref` is lazy_static's. */
const BEFORE_NAME = new Set(['!', 'mut', 'ref']);
const MAX_NESTING = 100;

const emptyHead = (): Head => ({ visibility: PRIVATE, attributes: { words: [], paths: [] } });

/**
 * Reads the items of a file. What a macro call among items holds, as in `cfg_if!`, counts as items of that module.
 * Without a `layout` to fill, code is skipped, since nothing outside it can name what it declares.
 */
export function readOutline(file: string, tokens: Tokens, layout?: Layout): Outline {
  const { words, offsets, ends } = tokens;
  const outline: Outline = { top: createScope(file, []), items: [], imports: [], members: [] };
  const groups: Group[] = [{ start: 0, end: words.length, holds: 'items', scope: outline.top }];
  const depths = new Map<Scope, number>();

  /** The scope that a declaration in the group goes into. Code gets its own with the first of them. */
  function scopeFor(group: Group, dir?: string): Scope {
    const outer = group.scope as Scope;
    const depth = depths.get(outer) ?? 0;
    const opens = dir !== undefined || (group.holds === 'code' && outer === group.around?.scope);
    if (!opens || depth >= MAX_NESTING) return outer;
    const scope = createScope(file, dir ? [...outer.dirs, dir] : outer.dirs, outer, !dir);
    depths.set(scope, depth + 1);
    if (dir === undefined) group.scope = scope;
    return scope;
  }

  function readUse(group: Group, index: number, { visibility }: Head): number {
    const { leaves, end } = readUseTree(tokens, index);
    const scope = scopeFor(group);
    for (const leaf of leaves) {
      const one: Import = { kind: 'import', ...leaf, scope, visibility };
      outline.imports.push(one);
      if (one.name === '*') scope.globs.push(one);
      else addTo(scope.names, one.name, one);
    }
    return end;
  }

  /** Declares the item whose name is at an index, and returns what is known of its body. */
  function declare(group: Group, keyword: string, index: number, head: Head): Partial<Group> {
    const name = words[index] as string;
    if (group.owner !== undefined) {
      outline.members.push(`${group.owner}.${name}`);
      group.variants?.push(name);
      return { holds: group.holds === 'variants' ? 'fields' : 'code', owner: group.variants && group.owner };
    }
    const { words: marks, paths } = head.attributes;
    const kind = (marks.map((mark) => PROCEDURAL.get(mark)).find(Boolean) ?? KINDS.get(keyword)) as Item['kind'];
    const derived = marks.includes('proc_macro_derive') ? marks[marks.indexOf('proc_macro_derive') + 1] : undefined;
    const item: Item = {
      kind,
      name: derived ?? name,
      scope: scopeFor(group),
      offset: offsets[index] ?? 0,
      isWrapped: !!group.isWrapped,
      ...head,
    };
    if (kind === 'module' && words[index + 1] === '{') item.body = scopeFor(group, paths[0] || stemOf(name));
    if (keyword === 'enum') item.variants = [];
    outline.items.push(item);
    addTo(item.scope.names, (kind === 'crate' && words[index + 1] === 'as' && words[index + 2]) || item.name, item);
    const holds = BODIES[keyword] ?? 'code';
    return {
      holds,
      scope: item.body,
      owner: kind === 'type' && holds !== 'code' ? name : undefined,
      variants: item.variants,
    };
  }

  /** The index of the name that an item declares, if one starts here. */
  function declaredAt({ holds }: Group, index: number): number | undefined {
    const word = words[index] as string;
    if (holds === 'variants' || holds === 'fields')
      return isName(word) && (holds === 'variants' || words[index + 1] === ':') ? index : undefined;
    if (!KINDS.has(word)) return undefined;
    const name = index + 1 + Number(BEFORE_NAME.has(words[index + 1] ?? ''));
    return isName(words[name]) || words[name] === '_' ? name : undefined;
  }

  function readGroup(group: Group): void {
    const isList = group.holds === 'fields' || group.holds === 'variants';
    const plain: number[] = [];
    const enter = (open: number, body: Partial<Group>): void => {
      const { holds = 'code', scope, owner, variants, isWrapped } = body;
      const [start, end] = [open + 1, ends[open] ?? 0];
      if (start < end && (layout || holds !== 'code'))
        groups.push({ start, end, holds, around: group, scope, owner, variants, isWrapped });
    };
    let head = emptyHead();
    let atStart = true;
    /** Set from an item's keyword to its end. */
    let body: Partial<Group> | undefined;
    for (let index = group.start; index < group.end; ) {
      const word = words[index] as string;
      const name: number | undefined = atStart ? declaredAt(group, index) : undefined;
      let next = after(tokens, index);
      if (name !== undefined) {
        body = declare(group, word, name, head);
        [next, atStart] = [name + 1, false];
      } else if (word === 'use' && words[next] !== '<') {
        next = readUse(group, index, head);
        [head, atStart] = [emptyHead(), true];
      } else if (word === 'pub') {
        const isLimited = words[next] === '(' && /^(?:crate|super|self|in)$/.test(words[next + 1] ?? '');
        head.visibility = isLimited ? IN_CRATE : PUBLIC;
        if (isLimited) next = after(tokens, next);
        atStart = true;
      } else if (word === '#' && (words[next] === '[' || (words[next] === '!' && words[next + 1] === '['))) {
        const open = words[next] === '[' ? next : next + 1;
        if (group.holds === 'items' || words[open + 1] === 'macro_export') addAttribute(head.attributes, tokens, open);
        next = after(tokens, open);
        layout?.scopes.fill(group.scope, open + 1, next);
        if (words[open - 1] === '!') head = emptyHead();
      } else if (word === 'impl' && atStart) {
        body = { holds: 'members', owner: implementedType(tokens, index) ?? '' };
        atStart = false;
      } else {
        if (next > index + 1) {
          // Brackets outside any item are a macro's or an `extern` block's, and hold more of the same.
          const passesOn = !body && !isList && group.holds !== 'code';
          enter(
            index,
            passesOn ? { holds: group.holds, owner: group.owner, isWrapped: true } : (word === '{' && body) || {},
          );
        } else if (layout) plain.push(index);
        const isEnd = isList ? word === ',' : word === ';' || word === '{';
        if (isEnd && (body || head.visibility || head.attributes.words.length)) [head, body] = [emptyHead(), undefined];
        atStart = isEnd || (atStart && QUALIFIERS.has(word));
      }
      index = next;
    }
    if (layout) for (const index of plain) layout.scopes[index] = group.scope;
  }

  // The list grows as it is read, so that no nesting can overflow the stack.
  for (const group of groups) {
    group.scope ??= group.around?.scope;
    readGroup(group);
  }
  return outline;
}
