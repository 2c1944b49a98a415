import { child, dirOf, nameOf } from '../../base/paths.ts';
import type { Language } from '../language.ts';
/** TypeScript too, and the scripts in Vue and Svelte components. */
export const javascript: Language = {
  name: 'JavaScript and TypeScript',
  extensions: 'js jsx mjs cjs ts tsx mts cts vue svelte astro'.split(' '),
  tests: {
    names: [/^(.+?)[._-](?:test|spec|test-d|e2e|e2e-spec|cy)\.[cm]?[jt]sx?$/],
    hint: /[._-]e2e\.|\.cy\./,
    byDirectory: /(?<!\.d)\.[cm]?[jt]sx?$/,
    caseStart: /^(?:describe|it|test|suite)\(/m,
    companions: (test) => [child(dirOf(test), `__snapshots__/${nameOf(test)}.snap`)],
  },
  // A bundler imports anything, but nobody tests prose or a lockfile that way.
  importsAsset: (path) => /[^/]\.(?!(?:md|rst|adoc|lock)$)\w+$/.test(path),
  indexName: 'index',
  barrelLines: {
    forwarding: /^(?:export (?:type )?[*{]|module\.exports)/gm,
    declaring: /^(?:export )?(?:default )?(?:async )?(?:function|class|const|let) /gm,
  },
  testCases: async (path, text) => (await import('./test-cases.ts')).scriptCases(path, text),
  imports: async (repo, planned) => (await import('./graph.ts')).scriptImports(repo, planned),
};
