import { memoize } from '../../base/collections.ts';
import type { Reader } from '../tree-sitter/reader.ts';
import { casesIn, definedIn } from './definitions.ts';
import { findLinks } from './links.ts';
import { findMemberUse } from './members.ts';
import { moduleOpener } from './modules.ts';
import { reachOf } from './reach.ts';
import { resolvers } from './resolver.ts';
import { createTracer, type Opened } from './trace.ts';

export const reader: Reader = {
  open(sources) {
    const [openText, resolverFor] = [moduleOpener(sources.parse), resolvers(sources)];
    function open(file: string): Opened {
      const text = sources.read(file);
      return { ...openText(text), resolver: resolverFor(file, text) };
    }
    // Only files that others import are kept.
    const moduleOf = memoize(open);
    const tracer = createTracer(moduleOf);
    const reaches = memoize((file: string) => memoize((name: string) => reachOf({ file, name }, moduleOf, tracer)));

    function memberUseIn(user: string, file: string, name: string): number | undefined {
      const reach = reaches(file)(name.slice(0, name.indexOf('.')));
      const { text, resolver, lookUp } = moduleOf(user);
      return sources.parse(text, (root) =>
        findMemberUse(root, {
          user,
          member: name.slice(name.lastIndexOf('.') + 1),
          reach,
          leadsToKin: (reference) =>
            tracer.trace(resolver, reference).steps.some((step) => step.name && reach.isKin(step.file, step.name)),
          isModule: (local) =>
            !!lookUp(local)?.some(({ bound }) => !bound.names.length || tracer.trace(resolver, bound).isModule),
        }),
      );
    }
    return {
      linksTo(isTarget) {
        const isKnownTarget = memoize(isTarget);
        return (file) => findLinks(file, open(file), tracer, isKnownTarget);
      },
      defines: memoize((file) => definedIn(file, moduleOf(file))),
      memberUseIn,
    };
  },
  cases: casesIn,
};
