import type { Problem } from '../errors.ts';
import { placeIn, type Source } from '../source.ts';
import type { Node } from './node.ts';

/** Parses a whole JSON or YAML file, and loads only the parser that it needs. */
export async function parseData(source: Source, json: boolean, problems: Problem[]): Promise<Node | undefined> {
  if (json) return (await import('./json.ts')).parseJson(source, problems);
  return (await import('./yaml.ts')).parseYaml(placeIn(source, 0, source.text.length), problems);
}
