import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Problem } from '../errors.ts';
import { type Place, placeIn, type Source } from '../source.ts';
import { nestingProblem, repeatedKey } from './faults.ts';
import { type Entry, type Node, textNode } from './node.ts';

function syntaxProblem({ error, offset, length }: ParseError, source: Source): Problem {
  const fault = printParseErrorCode(error);
  return {
    message: `This is not valid JSON: ${fault.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`,
    help: /Escape|Unicode/.test(fault)
      ? 'Use forward slashes in paths, or double the backslash.'
      : 'Look for a missing comma, double quote or bracket at or just before this place.',
    at: placeIn(source, offset, offset + length),
  };
}

/** Parses JSON, with the comments and trailing commas that people leave in it. */
export function parseJson(source: Source, problems: Problem[]): Node | undefined {
  const errors: ParseError[] = [];
  const deep = nestingProblem(placeIn(source, 0, source.text.length));
  const tree = deep ? undefined : parseTree(source.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const problem = deep ?? (errors[0] && syntaxProblem(errors[0], source));
  if (problem) {
    problems.push(problem);
    return undefined;
  }
  const placeOf = ({ offset, length }: JsonNode): Place => placeIn(source, offset, offset + length);

  function convert(node: JsonNode | undefined): Node | undefined {
    if (!node || node.type === 'null') return undefined;
    const at = placeOf(node);
    const children = node.children ?? [];
    if (node.type === 'array')
      return { kind: 'list', items: children.flatMap((item) => convert(item) ?? []), at, flow: true };
    if (node.type !== 'object')
      return textNode(node.type === 'string' ? node.value : source.text.slice(at.start, at.end), at);
    const entries = new Map<string, Entry>();
    for (const [name, value] of children.map((property) => property.children as [JsonNode, JsonNode])) {
      const key = { value: String(name.value), at: placeOf(name) };
      if (entries.has(key.value.toLowerCase())) problems.push(repeatedKey(key));
      else entries.set(key.value.toLowerCase(), { key, value: convert(value) });
    }
    return { kind: 'map', entries: [...entries.values()], at, flow: true };
  }
  return convert(tree) ?? { kind: 'map', entries: [], at: placeIn(source) };
}
