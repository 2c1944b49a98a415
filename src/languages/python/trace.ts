// Follows a reference through the modules that pass its names on, to the file that declares them.

import { memoize } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';
import type { Imported, Module } from './modules.ts';
import { extended, type Reference, submodule } from './references.ts';
import type { Resolver } from './resolver.ts';

/** A file on the way. */
export interface Step {
  file: string;
  name?: string;
  /** The reference spells this file's module itself. */
  direct?: boolean;
  /** The last name came from here into an ordinary module, so a patch of it leaves this file alone. */
  borrowed?: boolean;
}

export interface Trace {
  steps: Step[];
  /** It ends at a module, so attributes may lead further. */
  isModule: boolean;
}

/** A file, with where its imports are looked for. */
export type Opened = Module & { resolver: Resolver };

/** A reference that is still to be followed. */
type Lead = Reference & { resolver: Resolver; borrowed?: boolean };

export interface Tracer {
  trace(resolver: Resolver, reference: Reference): Trace;
  /** The `*` imports of a file that bring in a name. */
  starsWith(module: Opened, name: string): Imported[];
}

export const isPackageFile = (file: string): boolean => nameOf(file) === '__init__.py';

export function createTracer(moduleOf: (file: string) => Opened): Tracer {
  const starred = memoize((file: string) => {
    const { stars, resolver } = moduleOf(file);
    return stars().flatMap(({ module }) => resolver.find(module) || []);
  });

  /** Whether `from file import *` binds a name. */
  function offers(start: string, name: string): boolean {
    const reached = new Set([start]);
    for (const file of reached) {
      const module = moduleOf(file);
      const { names, complete } = module.listed();
      if (names.has(name)) return true;
      if (complete || name.startsWith('_')) continue;
      if (module.lookUp(name)) return true;
      for (const next of starred(file)) reached.add(next);
    }
    return false;
  }

  const starsWith: Tracer['starsWith'] = ({ stars, resolver }, name) =>
    stars().filter(({ module }) => {
      const file = resolver.find(module);
      return file && offers(file, name);
    });

  /** Where a module has a name from. */
  const originsOf = memoize((file: string) =>
    memoize((name: string): Reference[] => {
      const module = moduleOf(file);
      if (!module.mayImport(name)) return [];
      return (
        module.lookUp(name)?.map(({ bound }) => bound) ?? starsWith(module, name).map((star) => extended(star, [name]))
      );
    }),
  );

  function follow(start: Lead): Trace {
    const trace: Trace = { steps: [], isModule: false };
    const leads = [start];
    const spelt = new Set(leads);
    const seen = new Set<string>();
    for (const lead of leads) {
      const { module, names, resolver, borrowed } = lead;
      const [name, ...rest] = names;
      const file = resolver.find(module) ?? resolver.findPlanned(module);
      const direct = spelt.has(lead);
      if (name === undefined) {
        trace.isModule ||= file !== undefined;
        if (file) trace.steps.push({ file, direct, borrowed });
        continue;
      }
      const key = `${file || module}\0${names}`;
      if (seen.has(key)) continue;
      seen.add(key);

      const inner = submodule(module, name);
      const isInner =
        (!file || isPackageFile(file)) &&
        (resolver.find(inner) !== undefined ||
          (!!resolver.findPlanned(inner) && !(file && binds(file, name))) ||
          (file === undefined && rest.length > 0));
      if (isInner) {
        leads.push({ ...lead, module: inner, names: rest });
        if (direct) spelt.add(leads.at(-1) as Lead);
      }
      if (!file) continue;

      const own = moduleOf(file).resolver;
      const isItself = (origin: Reference): boolean =>
        isInner && own.find(origin.names.reduce(submodule, origin.module)) === resolver.find(inner);
      const origins = originsOf(file)(name).filter((origin) => !isItself(origin));
      if (!isInner || origins.length) trace.steps.push({ file, name, direct: direct && !isInner, borrowed });
      for (const origin of origins)
        leads.push({
          ...extended(origin, rest),
          resolver: own,
          borrowed: borrowed || (!rest.length && !isPackageFile(file)),
        });
    }
    return trace;
  }

  const binds = (file: string, name: string): boolean =>
    !!moduleOf(file).lookUp(name) || originsOf(file)(name).length > 0;

  const traces = new Map<string | Resolver, Map<string, Trace>>();
  function trace(resolver: Resolver, { module, names }: Reference): Trace {
    // What lies in a module's own file is the same for every importer.
    const known = traces.getOrInsertComputed(resolver.find(module) || resolver, () => new Map());
    return known.getOrInsertComputed(`${module}\0${names}`, () => follow({ module, names, resolver }));
  }
  return { trace, starsWith };
}
