import { implementedType } from './item-parts.ts';
import { after, type Tokens } from './tokens.ts';

/** How a file refers to a member: surely, or on a value whose type only a compiler knows. */
export type Mention = { offset: number; isSure: boolean } | undefined;

/** `types` are the names that the file has for the member's type. */
export function findMention(tokens: Tokens, types: Set<string>, member: string, isMethod: boolean): Mention {
  const { words } = tokens;
  let mention: Mention;
  /** Up to these indexes, `Self` is the type, and an `impl` is of that trait. */
  let [ownEnd, overridesEnd] = [0, 0];
  /** The ends of the brackets around the token, each with whether it is a literal or a pattern of the type. */
  const open: { end: number; isLiteral: boolean }[] = [];
  const isType = (index: number): boolean =>
    types.has(words[index] ?? '') || (words[index] === 'Self' && index < Math.max(ownEnd, overridesEnd));

  for (let index = 0, header = -1; index < words.length; index++) {
    const [word, previous, next] = [words[index], words[index - 1], words[index + 1]];
    while (index >= (open.at(-1)?.end ?? Infinity)) open.pop();
    if (word === 'impl' && !/^(?:->|[:&(<,])$/.test(previous ?? '')) header = index;
    const end = after(tokens, index);
    if (word === '{' && header >= 0) {
      if (types.has(implementedType(tokens, header) ?? '')) ownEnd = end;
      else if (words.slice(header, index).some((one) => types.has(one))) overridesEnd = end;
      header = -1;
    } else if (end > index + 1) {
      const isVariant = words[index - 2] === '::' && isType(index - 3);
      open.push({ end, isLiteral: word === '{' && (isType(index - 1) || isVariant) });
    }
    if (word !== member) continue;
    const offset = tokens.offsets[index] as number;

    if (previous === '::' && isType(index - 2)) return { offset, isSure: true };
    if ((previous === 'fn' || previous === 'type' || previous === 'const') && index < overridesEnd)
      return { offset, isSure: true };
    if (!isMethod && open.at(-1)?.isLiteral && /^(?:[{,]|ref|mut)$/.test(previous ?? ''))
      return { offset, isSure: true };
    const isAccess = previous === '.' && isMethod === (next === '(' || next === '::');
    // A field of `self` belongs to the type of the `impl`.
    if (isAccess && (isMethod || words[index - 2] !== 'self' || index < ownEnd)) mention ??= { offset, isSure: false };
    // `Vec::<T>::new`, `<T as Trait>::name` and `T::name`.
    if (previous === '::' && /^(?:>|[A-Z])$/.test(words[index - 2] ?? '')) mention ??= { offset, isSure: false };
  }
  return mention;
}
