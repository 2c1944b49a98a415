import type { Repo } from '../../repo/repo.ts';
import { filesWithWord } from '../text-search.ts';
import type { Focus } from './focus.ts';
import type { Graph } from './graph.ts';
import { isScript, scriptOf } from './module.ts';

/** The files that refer to an export; undefined if the file has no such export. */
export async function referencesTo(
  file: string,
  name: string,
  repo: Repo,
  graph: Graph,
): Promise<string[] | undefined> {
  if (!isScript(file)) return filesWithWord(file, name, repo);

  const [exported = '', member] = name.split('.');
  const focus = graph.focusOn((path) => path === file);
  const candidates = await candidateFiles(file, exported, repo, graph, focus);
  const { Node, Project, ts } = await import('ts-morph');
  const virtual = (path: string): string => `/${path}${/\.(?:vue|svelte)$/.test(path) ? '.ts' : ''}`;
  const originals = new Map([...candidates].map((path) => [virtual(path), path]));
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true, jsx: ts.JsxEmit.Preserve, noLib: true, types: [] },
    resolutionHost: () => ({
      resolveModuleNames: (specifiers, from) =>
        specifiers.map((specifier) => {
          const target = graph.resolve(specifier, originals.get(from) ?? '');
          return target && candidates.has(target) ? { resolvedFileName: virtual(target) } : undefined;
        }),
    }),
  });
  for (const path of candidates) project.createSourceFile(virtual(path), scriptOf(path, repo.read(path) ?? ''));

  const exports = project.getSourceFileOrThrow(virtual(file)).getExportedDeclarations().get(exported) ?? [];
  const declarations = member
    ? exports.flatMap(
        (owner) =>
          (owner.getSymbol()?.getMember(member) ?? owner.getSymbol()?.getExport(member))?.getDeclarations() ?? [],
      )
    : exports;
  if (!declarations.length && !graph.moduleOf(file).exports.has(name) && name !== 'default') return undefined;
  const references = declarations
    .flatMap((declaration) => (Node.isReferenceFindable(declaration) ? declaration.findReferencesAsNodes() : []))
    .flatMap((node) => originals.get(node.getSourceFile().getFilePath()) ?? []);
  // The compiler does not follow `require` in TypeScript files, nor an export with no name of its own.
  const importers = member
    ? []
    : [...candidates].filter((path) => focus.linksFrom(path).some(({ names }) => names.includes(name)));
  return [...new Set([file, ...references, ...importers])].sort();
}

/** The files that spell the name, or an alias of it, and can reach its module; and the barrels in between. */
async function candidateFiles(
  file: string,
  name: string,
  repo: Repo,
  graph: Graph,
  focus: Focus,
): Promise<Set<string>> {
  const candidates = new Set([file]);
  const spellings = new Set([name]);
  for (const spelling of spellings) {
    // An importer gives a default export any name it likes.
    for (const path of (spelling === 'default' ? repo.files : await repo.search(spelling)).filter(isScript)) {
      const bridges = path === file ? [file] : focus.bridgesFrom(path);
      if (!bridges.length || graph.moduleOf(path).fault) continue;
      for (const needed of [path, ...bridges]) if (repo.kind(needed)) candidates.add(needed);
      for (const [alias, from] of graph.moduleOf(path).exports) if (from.name === spelling) spellings.add(alias);
    }
  }
  return candidates;
}
