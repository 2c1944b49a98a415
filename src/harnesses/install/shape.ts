// The types that a harness demands of its settings.

import type { JSONPath } from 'jsonc-parser';

/** A type, a list of one shape, or an object whose other keys are free; `*` is any key. A function says what it misses. */
export type Shape =
  | ('string' | 'boolean' | 'number')
  | readonly [Shape]
  | { readonly [key: string]: Shape }
  | ((value: unknown) => Misfit | undefined);

export interface Misfit {
  path: JSONPath;
  expected: string;
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const demand = (holds: boolean, expected: string): Misfit | undefined =>
  holds ? undefined : { path: [], expected };

/** The first part of a value that has not its shape. */
export function misfitIn(value: unknown, shape: Shape): Misfit | undefined {
  if (typeof shape === 'function') return shape(value);
  if (typeof shape === 'string') return demand(typeof value === shape, `a ${shape}`);
  const isList = Array.isArray(shape);
  if (!(isList ? Array.isArray(value) : isMap(value))) return demand(false, isList ? 'a list' : 'an object');
  const shapes = new Map<string, Shape>(isList ? [['*', shape[0]]] : Object.entries(shape));
  for (const [key, part] of Object.entries(value as object)) {
    const wanted = shapes.get(key) ?? shapes.get('*');
    const misfit = wanted && misfitIn(part, wanted);
    if (misfit) return { ...misfit, path: [isList ? Number(key) : key, ...misfit.path] };
  }
  return undefined;
}
