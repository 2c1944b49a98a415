import { memoize, partitionPoint } from '../../base/collections.ts';
import type { Node, Parse } from '../tree-sitter/grammar.ts';
import { after, type Tokens } from './tokens.ts';

const BINDERS = ['let_declaration', 'let_condition', 'parameter', 'for_expression', 'match_arm', 'closure_parameters'];
/** A superset of what stands around a name that a pattern binds. */
const BEFORE_BINDING = /^(?:let|mut|ref|for|\.\.|[|(,[{}&:@])$/;
const AFTER_BINDING = /^(?:in|if|=>|[|),\]}:=;@])$/;

/** Where a variable can be named, as offsets in its function. */
interface Binding {
  name: string;
  start: number;
  end: number;
}

function bindingsOf(binder: Node): Binding[] {
  const { type, startIndex } = binder;
  const whole = type === 'closure_parameters' ? binder : binder.childForFieldName('pattern');
  const pattern = type === 'match_arm' ? whole?.firstChild : whole;
  const holder = /^(?:for|match)/.test(type) ? binder : type === 'parameter' ? binder.parent?.parent : binder.parent;
  const end = (holder?.type === 'let_chain' ? holder.parent : holder)?.endIndex ?? 0;
  // In `let total = total()`, the value is still the function.
  const from = type.startsWith('let') ? binder.endIndex : startIndex;
  return (pattern?.descendantsOfType(['identifier', 'shorthand_field_identifier']) ?? []).flatMap((name) => [
    { name: name.text, start: name.startIndex, end: name.endIndex },
    { name: name.text, start: from, end },
  ]);
}

/**
 * Tells whether a lone name at an offset is a variable, which hides an item of that name. Tokens cannot tell a
 * pattern from an expression, so a function that may bind the name is parsed.
 */
export function variablesIn(tokens: Tokens, parse: Parse): (name: string, offset: number) => boolean {
  const { text, words, offsets } = tokens;
  const functions: { first: number; last: number }[] = [];
  for (let first = words.indexOf('fn'), last = first; first >= 0; first = words.indexOf('fn', last)) {
    for (last = first; last < words.length && words[last] !== '{' && words[last] !== ';'; ) last = after(tokens, last);
    last = after(tokens, last);
    functions.push({ first, last });
  }
  type Span = (typeof functions)[number];
  const mayBind = memoize(
    ({ first, last }: Span) =>
      new Set(
        words
          .slice(first, last)
          .filter(
            (_, n) => BEFORE_BINDING.test(words[first + n - 1] ?? '') && AFTER_BINDING.test(words[first + n + 1] ?? ''),
          ),
      ),
  );
  const bindingsIn = memoize(({ first, last }: Span) =>
    parse(text.slice(offsets[first], offsets[last]), (root) =>
      Map.groupBy(root.descendantsOfType(BINDERS).flatMap(bindingsOf), ({ name }) => name),
    ),
  );

  return (name, offset) => {
    const around = functions[partitionPoint(functions, ({ first }) => (offsets[first] as number) <= offset) - 1];
    if (!around || offset >= (offsets[around.last] ?? text.length) || !mayBind(around).has(name)) return false;
    const at = offset - (offsets[around.first] as number);
    return !!bindingsIn(around)
      .get(name)
      ?.some(({ start, end }) => start <= at && at < end);
  };
}
