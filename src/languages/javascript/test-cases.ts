import type { TestCase } from '../language.ts';

const squeezed = (text: string): string => text.replace(/\s+/g, '');

export async function scriptCases(path: string, text: string): Promise<TestCase[]> {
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
