import type { Node } from '../tree-sitter/grammar.ts';
import type { Reader } from '../tree-sitter/reader.ts';

/** As `go help testfunc` has them. Suites such as testify's give their methods the same names. */
const TEST_NAME = /^(?!TestMain$)(?:Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u;
/** A subtest, or a spec of Ginkgo's. */
const RUNS_CASE = /^(?:\w+\.Run|(?:ginkgo\.)?(?:It|Specify))$/;

type Case = ReturnType<Reader['cases']>[number];

function declaredCase(node: Node): Case | undefined {
  const name = node.childForFieldName('name')?.text ?? '';
  const [suite] = node.childForFieldName('receiver')?.descendantsOfType('type_identifier') ?? [];
  if (!TEST_NAME.test(name)) return undefined;
  return { title: suite ? `${suite.text}.${name}` : name, body: node.childForFieldName('body') };
}

function calledCase(call: Node): Case | undefined {
  const list = call.childForFieldName('arguments');
  const [title, run] = [list?.firstNamedChild, list?.lastNamedChild];
  if (!title?.type.endsWith('string_literal') || run?.type !== 'func_literal') return undefined;
  if (!RUNS_CASE.test(call.childForFieldName('function')?.text ?? '')) return undefined;
  return { title: title.text.slice(1, -1), body: run.childForFieldName('body') };
}

/** A subtest's title leaves out its parent's, so that it outlasts a renaming of the parent. */
export const cases: Reader['cases'] = (root) =>
  root
    .descendantsOfType(['function_declaration', 'method_declaration', 'call_expression'])
    .flatMap((node) => (node.type === 'call_expression' ? calledCase(node) : declaredCase(node)) ?? []);
