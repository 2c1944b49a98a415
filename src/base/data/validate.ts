import type { SchemaError, Validator } from '../../generated/validators.js';
import type { Problem } from '../errors.ts';
import { nearest } from '../nearest.ts';
import { code } from '../quote.ts';
import { clip, list } from '../words.ts';
import { entryOf, get, type Node } from './node.ts';

/** What people write for a key when they do not know ours. */
const SYNONYMS: Record<string, string> = {
  files: 'owns',
  paths: 'owns',
  writes: 'owns',
  scope: 'owns',
  depends_on: 'after',
  dependson: 'after',
  'depends on': 'after',
  needs: 'after',
  name: 'id',
  prompt: 'task',
  description: 'task',
  commands: 'run',
  type: 'op',
  class: 'op',
};

const KINDS: Record<string, string> = {
  array: 'a list',
  object: 'keys with values',
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
};

export function suggestKey(key: string, valid: readonly string[]): string | undefined {
  const synonym = Object.hasOwn(SYNONYMS, key.toLowerCase()) ? SYNONYMS[key.toLowerCase()] : undefined;
  return synonym && valid.includes(synonym) ? synonym : nearest(key, valid);
}

/** Checks the plain value of `root` against a schema, and words each fault at its place. */
export function validate(root: Node, plain: unknown, validator: Validator): Problem[] {
  if (validator(plain)) return [];
  const errors = (validator.errors ?? []).filter((error) => error.keyword !== 'if');
  const misspelt = new Set(
    errors
      .filter((error) => error.keyword === 'additionalProperties')
      .map((error) => `${error.instancePath}/${suggestKey(error.params.additionalProperty ?? '', keysOf(error))}`),
  );
  return errors
    .filter((error) => !misspelt.has(`${error.instancePath}/${error.params.missingProperty}`))
    .map((error) => describe(root, error));
}

const keysOf = (error: SchemaError): string[] =>
  Object.keys(error.parentSchema.properties ?? {}).filter((key) => key !== '$schema');

function describe(root: Node, error: SchemaError): Problem {
  const steps = error.instancePath.split('/').slice(1);
  const node = steps.reduce<Node>(
    (parent, step) => (parent.kind === 'list' ? parent.items[Number(step)] : get(parent, step)) ?? parent,
    root,
  );
  const key = steps.findLast((step) => !/^\d+$/.test(step));
  const subject = key ? (key === steps.at(-1) ? code(key) : `Each entry of ${code(key)}`) : 'The document';
  const { additionalProperty = '', missingProperty = '', allowedValues = [], type = [] } = error.params;
  const { at } = node;

  if (error.keyword === 'additionalProperties') {
    const meant = suggestKey(additionalProperty, keysOf(error));
    return {
      message: `${code(clip(additionalProperty))} is not a key here.`,
      help: meant ? `Did you mean ${code(meant)}?` : `The keys are ${list(keysOf(error), 20)}.`,
      at: entryOf(node, additionalProperty)?.key.at ?? at,
    };
  }
  if (missingProperty === 'agents' || (key === 'agents' && error.keyword === 'minItems')) {
    return {
      message: 'There are no agents.',
      help: 'List them under `agents`. `lint-briefs init` writes a start.',
      at,
    };
  }
  if (error.keyword === 'required') {
    return { message: `${subject} needs ${code(missingProperty)}.`, help: `Add ${code(missingProperty)}.`, at };
  }
  if (error.keyword === 'enum') {
    const given = node.kind === 'text' ? code(clip(node.value)) : KINDS[node.kind === 'list' ? 'array' : 'object'];
    return { message: `${subject} cannot be ${given}.`, help: `Write ${list(allowedValues.map(code), 20, 'or')}.`, at };
  }
  if (error.keyword === 'minLength') return { message: `${subject} is empty.`, help: 'Fill it in, or remove it.', at };
  if (error.keyword === 'minimum')
    return {
      message: `${subject} must be at least ${error.parentSchema.minimum}.`,
      help: 'Raise it, or remove it.',
      at,
    };
  const kinds = [type].flat().filter((kind, _, all) => kind !== 'number' || all.length === 1);
  return {
    message: `${subject} must be ${list(
      kinds.map((kind) => KINDS[kind] ?? kind),
      3,
      'or',
    )}.`,
    help: node.kind === 'map' ? 'If this is text with `: ` or braces in it, put it in quotes.' : 'Change the value.',
    at,
  };
}
