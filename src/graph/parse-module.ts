import { type EcmaScriptModule, type ParserOptions, parseSync } from 'oxc-parser';
import { escapeRegExp } from '../core/quote.ts';
import { addCalls } from './calls.ts';
import { type Export, type Module, scriptOf } from './module.ts';

/** The parser recurses on the native stack, and an overflow there would kill the process. */
const DEEPEST = 1000;
const HAS_CALLS =
  /\b(?:require|import)\s*\(|\b(?:vi|vitest|jest|mock)\s*\.\s*(?:\w*[mM]ock|\w+Actual|\w*[mM]odule)\b|\bexports\s*[.=]/;

function tooDeep(text: string): boolean {
  if (text.length <= DEEPEST) return false;
  let depth = 0;
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === 40 || code === 91 || code === 123) {
      if (++depth > DEEPEST) return true;
    } else if ((code === 41 || code === 93 || code === 125) && depth) depth -= 1;
  }
  return false;
}

function languageOf(path: string, text: string): ParserOptions['lang'] {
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
  const name = escapeRegExp(namespace);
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

/** Parses a file, or only its first `length` characters when no import can follow them. */
export function parseModule(path: string, text: string, length = text.length): Module {
  const script = scriptOf(path, text);
  const code = script.slice(0, length);
  if (tooDeep(code)) {
    const fault = { reason: `its brackets nest more than ${DEEPEST} deep`, offset: 0 };
    return { imports: [], exports: new Map(), stars: [], fault };
  }
  const sourceType = /\.c[jt]s$/.test(path) ? 'commonjs' : 'unambiguous';
  const result = parseSync(path, code, { lang: languageOf(path, text), sourceType, preserveParens: false });
  const error = result.errors.find(({ severity }) => severity === 'Error');
  if (error && code.length < script.length) return parseModule(path, text);

  const module = fromRecord(result.module, script);
  // Building the syntax tree costs more than the parse, and the module record has everything but calls.
  if (HAS_CALLS.test(code)) addCalls(result.program, module, (name) => membersUsed(name, script));
  // The parser recovers from some errors, and gives up with an empty program on the others.
  if (error && !result.program.body.length)
    module.fault = { reason: error.message, offset: error.labels[0]?.start ?? 0 };
  return module;
}
