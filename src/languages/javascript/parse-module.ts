import type { EcmaScriptModule, ParserOptions, Program } from 'oxc-parser';
import { parseSync } from 'oxc-parser/src-js/bindings';
import { once } from '../../base/collections.ts';
import { addCalls } from './calls.ts';
import type { PossibleImport } from './candidates.ts';
import { type Export, type Module, scriptOf } from './module.ts';

/** The parser recurses on the native stack, and an overflow there would kill the process. */
const DEEPEST = 1000;

function tooDeep(text: string): boolean {
  if (text.length <= DEEPEST) return false;
  let depth = 0;
  for (const bracket of text.replace(/[^()[\]{}]+/g, '').replace(/\(\)|\[\]|\{\}/g, '')) {
    depth = '([{'.includes(bracket) ? depth + 1 : Math.max(0, depth - 1);
    if (depth > DEEPEST) return true;
  }
  return false;
}

function syntaxOf(path: string, text: string): ParserOptions['lang'] {
  if (/\.d\.[cm]?ts$/.test(path)) return 'dts';
  if (/\.(?:vue|svelte)$/.test(path)) return /<script[^>]+lang=["'][jt]sx/.test(text) ? 'tsx' : 'ts';
  // Plain `.js` files often hold JSX.
  return /\.[cm]?ts$/.test(path) ? 'ts' : path.endsWith('.tsx') ? 'tsx' : 'jsx';
}

function fromRecord(record: EcmaScriptModule, wholeText: string): Module {
  const module: Module = { imports: [], exports: new Map(), stars: [] };
  const bindings = new Map<string, Export>();
  for (const { moduleRequest, entries, start, end } of record.staticImports) {
    const specifier = moduleRequest.value;
    for (const typeOnly of entries.length ? new Set(entries.map((entry) => entry.isType)) : [false]) {
      const names = entries
        .filter((entry) => entry.isType === typeOnly)
        .flatMap(({ importName: { kind, name }, localName }) => {
          const imported = kind === 'Default' ? 'default' : (name ?? undefined);
          bindings.set(localName.value, { specifier, name: imported, typeOnly });
          return imported ?? membersUsed(localName.value, wholeText);
        });
      const emptyTypeImport = !entries.length && /^import\s+type\b/.test(wholeText.slice(start, end));
      module.imports.push({ specifier, names, typeOnly: typeOnly || emptyTypeImport, start, end });
    }
  }
  for (const { entries, start, end } of record.staticExports) {
    for (const { moduleRequest, importName, exportName, localName, isType: typeOnly } of entries) {
      const exported = exportName.kind === 'Default' ? 'default' : exportName.name;
      const specifier = moduleRequest?.value;
      // For `import a from './a'; export { a }` the record gives the local name as the imported one.
      const binding = bindings.get((specifier ? importName.name : localName.name) ?? '');
      const viaBinding = binding && (!specifier || (binding.specifier === specifier && binding.name === 'default'));
      const passedOn: Export = viaBinding ? binding : { specifier, name: importName.name ?? undefined, typeOnly };
      if (exported === null) module.stars.push(specifier as string);
      // A type and a value may share a name.
      else if (!typeOnly || !module.exports.has(exported)) module.exports.set(exported, passedOn);
      if (specifier)
        module.imports.push({ specifier, names: passedOn.name ? [passedOn.name] : [], typeOnly, start, end });
    }
  }
  return module;
}

/** What a file takes from a namespace: `ns.a`, and `const { b } = ns`. */
export function membersUsed(namespace: string, text: string): string[] {
  const name = RegExp.escape(namespace);
  const uses = new RegExp(
    String.raw`(?<![\w$])${name}\??\.([\w$]+)|\{([^{}]*)\}\s*=\s*${name}(?![\w$.])|\(\s*${name},\s*['"]([\w$]+)`,
    'g',
  );
  const members = [...text.matchAll(uses)].flatMap(
    ([, member, pattern, spied]) =>
      member ?? spied ?? (pattern as string).split(',').map((part) => part.split(/[:=]/)[0]?.trim() ?? ''),
  );
  return [...new Set(members)];
}

/** How much of a file has to be understood. */
export interface Extent {
  /** Its `require`, `import()` and mock calls matter. By default they do only in a CommonJS module. */
  calls?: boolean;
  /** Nothing after this import matters. */
  upTo?: PossibleImport;
}

export function parseModule(path: string, text: string, { calls, upTo }: Extent = {}): Module {
  const script = scriptOf(path, text);
  // A call that is cut off after its first argument is closed again.
  const code = upTo
    ? script.slice(0, upTo.end) + (script.slice(upTo.start, upTo.end).includes('(') ? ')' : '')
    : script;
  if (tooDeep(code)) {
    const fault = { reason: `its brackets nest more than ${DEEPEST} deep`, offset: 0 };
    return { imports: [], exports: new Map(), stars: [], fault };
  }
  const sourceType = /\.c[jt]s$/.test(path) ? 'commonjs' : 'unambiguous';
  const result = parseSync(path, code, { lang: syntaxOf(path, text), sourceType, preserveParens: false });
  const error = result.errors.find(({ severity }) => severity === 'Error');
  if (error && upTo) return parseModule(path, text, { calls });

  const module = fromRecord(result.module, script);
  // Reading the syntax tree costs more than the parse, and the module record has everything but calls.
  const program = once((): Program => JSON.parse(result.program).node);
  if (calls ?? (!module.exports.size && /\bexports\s*[.=[]/.test(code)))
    addCalls(program(), module, (name) => membersUsed(name, script));
  // The parser recovers from some errors, and gives up with an empty program on the others.
  if (error && !program().body.length) module.fault = { reason: error.message, offset: error.labels[0]?.start ?? 0 };
  return module;
}
