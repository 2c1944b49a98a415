import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ts } from 'ts-morph';

const MOCKS = /^(?:require|(?:vi|jest)\.(?:(?:do)?(?:[uU]n)?[mM]ock|(?:require|import)(?:Actual|Mock)))$/;

/**
 * What the TypeScript compiler says each test covers, as a set of "test -> source".
 * The compiler cannot see a package that is neither installed nor built, so it is given a file system in which
 * each one in `packageDirs` is linked into node_modules, and its dist/ is its src/.
 */
export function compilerEdges(root, tests, files, packageDirs = []) {
  const known = new Set(files.map((file) => join(root, file)));
  const nameOf = (dir) => JSON.parse(readFileSync(join(root, dir, 'package.json'), 'utf8')).name;
  const linked = new Map(packageDirs.map((dir) => [nameOf(dir), join(root, dir)]));
  const throughLinks = (path) =>
    path.replace(/^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/, (all, name) => linked.get(name) ?? all);
  function real(path) {
    const direct = throughLinks(path);
    const built = /^(.*)\/(?:dist|lib)\/(?:(?:esm|cjs|types|source|dev|prod)\/)?(.*?)(?:\.d)?\.[cm]?[jt]sx?$/.exec(
      direct,
    );
    const sources =
      built && !known.has(direct)
        ? ['.ts', '.tsx', '.js', '.jsx'].map((end) => `${built[1]}/src/${built[2]}${end}`)
        : [];
    return sources.find((source) => known.has(source)) ?? direct;
  }
  const system = {
    ...ts.sys,
    fileExists: (path) => known.has(real(path)),
    readFile: (path) => ts.sys.readFile(real(path)),
    realpath: real,
    directoryExists: () => true,
  };

  const optionsByDir = new Map();
  function optionsFor(dir) {
    if (!optionsByDir.has(dir)) {
      const config = join(dir, 'tsconfig.json');
      const host = { ...system, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
      const own = existsSync(config)
        ? ts.getParsedCommandLineOfConfigFile(config, {}, host)?.options
        : dir === root
          ? {}
          : optionsFor(dirname(dir));
      optionsByDir.set(dir, {
        ...own,
        allowJs: true,
        jsx: ts.JsxEmit.Preserve,
        resolveJsonModule: true,
        module: ts.ModuleKind.ESNext,
        moduleResolution: ts.ModuleResolutionKind.Bundler,
      });
    }
    return optionsByDir.get(dir);
  }
  function resolve(specifier, from) {
    const { resolvedModule } = ts.resolveModuleName(specifier, from, optionsFor(dirname(from)), system);
    const file = resolvedModule && real(resolvedModule.resolvedFileName);
    return known.has(file) ? { resolvedFileName: file, extension: /(?:\.d)?\.\w+$/.exec(file)[0] } : undefined;
  }

  const options = { ...optionsFor(root), noLib: true, types: [], noEmit: true, paths: undefined };
  const host = {
    ...ts.createCompilerHost(options, true),
    resolveModuleNames: (names, from) => names.map((name) => resolve(name, from)),
  };
  const checker = (() => {
    const loads = tests.flatMap((test) =>
      ts
        .preProcessFile(readFileSync(join(root, test), 'utf8'), true, true)
        .importedFiles.map(({ fileName }) => resolve(fileName, join(root, test))?.resolvedFileName ?? []),
    );
    const program = ts.createProgram([...tests.map((test) => join(root, test)), ...loads.flat()], options, host);
    return Object.assign(program.getTypeChecker(), { program });
  })();

  const edges = new Set();
  for (const test of tests) {
    const file = checker.program.getSourceFile(join(root, test));
    const add = (target) =>
      target !== file.fileName && known.has(target) && edges.add(`${test} -> ${relative(root, target)}`);
    const identifiers = [];
    const loads = [];
    (function visit(node) {
      if (ts.isIdentifier(node)) identifiers.push(node);
      if (
        ts.isImportDeclaration(node) ||
        ts.isExportDeclaration(node) ||
        ts.isCallExpression(node) ||
        ts.isImportEqualsDeclaration(node)
      )
        loads.push(node);
      ts.forEachChild(node, visit);
    })(file);

    const namesBound = (name) => {
      if (ts.isObjectBindingPattern(name))
        return name.elements.map((element) => (element.propertyName ?? element.name).text);
      return identifiers
        .filter(({ text }) => text === name.text)
        .flatMap(({ parent }) => {
          if (ts.isPropertyAccessExpression(parent)) return parent.name.text;
          if (ts.isCallExpression(parent) && /spyOn$/.test(parent.expression.getText()))
            return parent.arguments[1]?.text ?? [];
          return ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name)
            ? namesBound(parent.name)
            : [];
        });
    };
    for (const node of loads) {
      const { specifier, names } = describeLoad(node, namesBound) ?? {};
      const target = specifier && resolve(specifier, file.fileName)?.resolvedFileName;
      if (!target) continue;
      const source = checker.program.getSourceFile(target);
      const module = source && checker.getSymbolAtLocation(source);
      const symbols = names.map((name) => {
        const symbol = module && checker.tryGetMemberInModuleExports(name, module);
        return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      });
      const isType = (symbol) => symbol?.declarations?.length && !(symbol.flags & ts.SymbolFlags.Value);
      if (!symbols.length || !symbols.every(isType)) add(target);
      for (const symbol of symbols.filter((one) => one && !isType(one)))
        add((symbol.valueDeclaration ?? symbol.declarations?.[0])?.getSourceFile().fileName);
    }
  }
  return edges;
}

/** The specifier of an import, `require` or mock, and the names that it takes. Undefined if it is for types alone. */
function describeLoad(node, namesBound) {
  if (ts.isImportEqualsDeclaration(node))
    return { specifier: node.moduleReference.expression?.text, names: namesBound(node.name) };
  if (ts.isCallExpression(node)) {
    if (node.expression.kind !== ts.SyntaxKind.ImportKeyword && !MOCKS.test(node.expression.getText()))
      return undefined;
    let user = node.parent;
    while (ts.isAwaitExpression(user) || ts.isParenthesizedExpression(user) || ts.isAsExpression(user))
      user = user.parent;
    const names = ts.isVariableDeclaration(user)
      ? namesBound(user.name)
      : ts.isPropertyAccessExpression(user)
        ? [user.name.text]
        : [];
    return node.arguments[0] && ts.isStringLiteralLike(node.arguments[0])
      ? { specifier: node.arguments[0].text, names }
      : undefined;
  }
  const clause = node.importClause ?? node;
  const bindings = clause.namedBindings ?? node.exportClause;
  const values = bindings?.elements?.filter((element) => !element.isTypeOnly);
  if (clause.isTypeOnly || (!clause.name && bindings?.elements?.length && !values.length)) return undefined;
  const named =
    values?.map((element) => (element.propertyName ?? element.name).text) ??
    (bindings ? namesBound(bindings.name) : []);
  return { specifier: node.moduleSpecifier?.text, names: [...(clause.name ? ['default'] : []), ...named] };
}
