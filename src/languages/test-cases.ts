import { isScript } from './javascript/module.ts';

export interface TestCase {
  title: string;
  /** Without its spacing. */
  body: string;
}

/** How other languages start a test case; the group is its name. */
const OTHER_LANGUAGES =
  /^[ \t]*(?:(?:async )?def (test\w+)|func (Test\w+)\(|(?:#\[[\w:]*test\b[^\n]*\]|@\w*Test\b[^\n]*|\[(?:Fact|Theory|Test\w*)\b[^\n]*\])\s[^{]{0,300}?(\w+)\s*\([^\n]*$|(?:it|test|specify) ['"](.+)['"][^\n]* do$)/gm;

const squeezed = (text: string): string => text.replace(/\s+/g, '');

async function scriptCases(path: string, text: string): Promise<TestCase[]> {
  const { ts } = await import('ts-morph');
  const file = ts.createSourceFile(
    path,
    text,
    ts.ScriptTarget.Latest,
    false,
    /\.[cm]?ts$/.test(path) ? ts.ScriptKind.TS : ts.ScriptKind.TSX,
  );
  const cases: TestCase[] = [];
  function visit(node: import('ts-morph').ts.Node): void {
    if (
      ts.isCallExpression(node) &&
      /^[xf]?(?:it|test|specify)\b(?!\.(?:describe|step|use|extend|before|after))/.test(node.expression.getText(file))
    ) {
      const [title, ...rest] = node.arguments;
      if (title && rest.length && (ts.isStringLiteralLike(title) || ts.isTemplateExpression(title))) {
        cases.push({
          title: title.getText(file).slice(1, -1),
          body: squeezed(rest.map((arg) => arg.getText(file)).join()),
        });
      }
    }
    ts.forEachChild(node, visit);
  }
  visit(file);
  return cases;
}

/** The test cases in a file. */
export async function testCases(path: string, text: string): Promise<TestCase[]> {
  if (isScript(path)) return scriptCases(path, text);
  return [...text.matchAll(OTHER_LANGUAGES)].map((found, n, all) => ({
    title: found.slice(1).find(Boolean) as string,
    body: squeezed(text.slice(found.index + found[0].length, all[n + 1]?.index)),
  }));
}

/** Whether a change could have removed a case. Most add lines only, and so spare the load of the compiler. */
export function mayHaveLostCases(before: string, after: string): boolean {
  const kept = new Set(after.split('\n').map((line) => line.trim()));
  const commented = (text: string): number => text.split('/*').length;
  return (
    commented(after) > commented(before) ||
    before
      .split('\n')
      .some((line) => !kept.has(line.trim()) && /test|\bit\b|specify|^\s*['"`]|\b(?:fn|void|fun)\b/i.test(line))
  );
}
