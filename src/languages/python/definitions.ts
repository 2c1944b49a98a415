import { unique } from '../../base/collections.ts';
import type { Node } from '../tree-sitter/grammar.ts';
import type { Reader } from '../tree-sitter/reader.ts';
import type { Module } from './modules.ts';
import type { Statement } from './statements.ts';
import { isPackageFile } from './trace.ts';

const SETS_ATTRIBUTE = /^self\.([^\s.:=,([]+)\s*(?::[^=]*)?=(?!=)/;

/** A module's names and its classes' members. An imported name counts only where it is meant to be passed on. */
export function definedIn(file: string, module: Module): string[] {
  const names: string[] = [];
  /** What goes before a name that is bound in a scope. Functions have nothing, since their names are their own. */
  const prefixes = new Map<Statement | undefined, string>([[undefined, '']]);
  for (const statement of module.statements()) {
    const { text, scope } = statement;
    const prefix = prefixes.get(scope);
    if (prefix === undefined) {
      const [type, attribute] = [prefixes.get(scope?.scope), SETS_ATTRIBUTE.exec(text)?.[1]];
      if (type && attribute) names.push(type + attribute);
      continue;
    }
    const bound = module.boundIn(statement);
    for (const name of bound) names.push(prefix + name);
    if (/^class\s/.test(text) && bound.length) prefixes.set(statement, `${prefix}${bound[0]}.`);
  }
  const passedOn = module.guessed
    .flatMap(({ statement }) => (statement.scope ? [] : module.importsIn(statement)))
    .filter(({ local, names }) => module.listed().names.has(local) || (isPackageFile(file) && names.length > 0));
  return unique([...names, ...passedOn.map(({ local }) => local)]);
}

/** What pytest and unittest collect: `test…` functions of the module and of its classes, titled `Class.test_name`. */
export function casesIn(root: Node): ReturnType<Reader['cases']> {
  const cases: ReturnType<Reader['cases']> = [];
  const around: { end: number; prefix?: string }[] = [{ end: Infinity, prefix: '' }];
  for (const node of root.descendantsOfType(['class_definition', 'function_definition'])) {
    while ((around.at(-1)?.end as number) <= node.startIndex) around.pop();
    const prefix = around.at(-1)?.prefix;
    const name = node.childForFieldName('name')?.text ?? '';
    const isClass = node.type === 'class_definition';
    around.push({ end: node.endIndex, prefix: isClass && prefix !== undefined ? `${prefix}${name}.` : undefined });
    if (!isClass && prefix !== undefined && name.startsWith('test') && !isFixture(node))
      cases.push({ title: prefix + name, body: node.childForFieldName('body') });
  }
  return cases;
}

function isFixture(definition: Node): boolean {
  for (let node = definition.previousNamedSibling; node?.type === 'decorator'; node = node.previousNamedSibling)
    if (/^@(?:\w+\.)?fixture\b/.test(node.text)) return true;
  return false;
}
