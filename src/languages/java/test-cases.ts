import type { Node } from '../tree-sitter/grammar.ts';
import type { Reader } from '../tree-sitter/reader.ts';

/** JUnit's and TestNG's, jqwik's `@Property`, and the annotations that projects compose, such as `@SlowTest`. */
const MARKS_CASE = /^(?:(?!Before|After)\w*Test|TestFactory|TestTemplate|Theory|Property)$/;
/** TestNG's annotations for methods that serve the cases. */
const MARKS_SUPPORT = /^(?:Before|After|DataProvider$|Factory$)/;
const TYPES = ['class_declaration', 'interface_declaration', 'record_declaration', 'enum_declaration'];

/** Keywords, and annotations by their simple names. */
const modifiersOf = ({ firstChild }: Node): string[] =>
  (firstChild?.type === 'modifiers' ? firstChild.children : []).map(
    (one) => one.childForFieldName('name')?.text.split('.').at(-1) ?? one.type,
  );

function isCase(method: Node, name: string, owner: Node): boolean {
  const modifiers = modifiersOf(method);
  if (modifiers.some((one) => MARKS_CASE.test(one))) return true;
  if (!modifiers.includes('public') || modifiers.includes('static')) return false;
  if (method.childForFieldName('type')?.type !== 'void_type') return false;
  // TestNG's `@Test` on a class makes a case of each public method.
  if (modifiersOf(owner).includes('Test')) return !modifiers.some((one) => MARKS_SUPPORT.test(one));
  // JUnit 3's cases are told by name, in a subclass of `TestCase` or of a project's own base class.
  const takesNothing = method.childForFieldName('parameters')?.text.replace(/\s/g, '') === '()';
  return name.startsWith('test') && takesNothing && !!owner.childForFieldName('superclass');
}

/** A case's title is its method's name, after the names of the nested classes around it. */
export const cases: Reader['cases'] = (root) => {
  const around: { end: number; prefix: string }[] = [];
  return root.descendantsOfType(TYPES).flatMap((type) => {
    while ((around.at(-1)?.end ?? Infinity) <= type.startIndex) around.pop();
    const outer = around.at(-1);
    const prefix = outer ? `${outer.prefix}${type.childForFieldName('name')?.text}.` : '';
    around.push({ end: type.endIndex, prefix });
    return (type.childForFieldName('body')?.namedChildren ?? []).flatMap((method) => {
      const name = method.type === 'method_declaration' && method.childForFieldName('name')?.text;
      return name && isCase(method, name, type) ? { title: prefix + name, body: method.childForFieldName('body') } : [];
    });
  });
};
