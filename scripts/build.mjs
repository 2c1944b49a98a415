// Builds dist/: the executable and its bundles, the library, its types, and the licences of what is bundled.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { generate } from './generate.mjs';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node26',
  metafile: true,
  logLevel: 'warning',
  legalComments: 'none',
};

// Loading oxc-parser as an ES module takes 20 ms. Bundled, it finds its native binding from where it is installed.
const bundledOxc = {
  name: 'bundled-oxc',
  setup(esbuild) {
    esbuild.onLoad({ filter: /oxc-parser.src-js.[\w-]+\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', 'resolveInstalled("oxc-parser")'),
    }));
  },
};

const LANGUAGES = ['python', 'go', 'rust', 'java'];

/** What few calls need. Each is a bundle of its own, read when it is first imported, or when one of its `functions` is first called. */
const PARTS = {
  yaml: { entry: 'yaml' },
  toml: { entry: 'smol-toml' },
  unbash: { entry: 'unbash' },
  micromatch: { entry: 'micromatch', functions: ['makeRe'] },
  oxc: { entry: 'oxc-parser/src-js/bindings', functions: ['parseSync'] },
  markdown: { entry: './src/base/markdown/blocks.ts', functions: ['markBlocks'] },
  grammar: { entry: './src/languages/tree-sitter/grammar.ts' },
  ...Object.fromEntries(LANGUAGES.map((name) => [name, { entry: `./src/languages/${name}/reader.ts` }])),
  losses: { entry: './src/ledger/traces.ts' },
  config: { entry: './src/base/read-config.ts' },
};
const LIBRARY_PARTS = ['yaml', 'toml', 'unbash', 'micromatch', 'oxc', 'markdown', 'grammar', ...LANGUAGES];

/** The packages whose `.wasm` file ships as it is. */
const WASM = ['web-tree-sitter', ...LANGUAGES.map((name) => `tree-sitter-${name}`)];

const leaveOut = (names) => ({
  name: 'parts',
  setup(esbuild) {
    esbuild.onResolve({ filter: /./ }, ({ path, resolveDir, kind, namespace }) => {
      if (namespace === 'part') return { path, external: true };
      const entry = path.startsWith('.') ? `./${relative('.', resolve(resolveDir, path)).replaceAll('\\', '/')}` : path;
      const name = kind !== 'entry-point' && names.find((one) => PARTS[one].entry === entry);
      if (!name) return undefined;
      return PARTS[name].functions ? { path: name, namespace: 'part' } : { path: `./${name}.cjs`, external: true };
    });
    esbuild.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: PARTS[path].functions
        .map((name) => `export const ${name} = (...args) => require('./${path}.cjs').${name}(...args);`)
        .join('\n'),
    }));
  },
});

const minify = !process.env.LINT_BRIEFS_DEBUG;

/** A bundle that the executable starts from its code cache. */
const cached = {
  ...common,
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['ts-morph'],
  // Its ES module declares a `require` of its own, which would hide the bundle's.
  alias: { 'web-tree-sitter': './node_modules/web-tree-sitter/web-tree-sitter.cjs' },
  minify,
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundle.url' },
  banner: {
    js: '"use strict"; const resolveInstalled = require.resolve, bundle = { get url() { return require("node:url").pathToFileURL(__filename); } };',
  },
};

rmSync('dist', { recursive: true, force: true });
await generate();

const results = await Promise.all([
  build({
    ...cached,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    plugins: [leaveOut(LIBRARY_PARTS)],
  }),
  build({
    ...cached,
    entryPoints: ['src/cli/guard-main.ts'],
    outfile: 'dist/guard.cjs',
    plugins: [leaveOut(Object.keys(PARTS))],
  }),
  ...Object.entries(PARTS).map(([name, { entry }]) =>
    build({
      ...cached,
      entryPoints: [entry],
      outfile: `dist/${name}.cjs`,
      plugins: [bundledOxc, leaveOut(LIBRARY_PARTS)],
    }),
  ),
  build({ ...cached, entryPoints: ['src/index.ts'], outfile: 'dist/library.cjs', plugins: [leaveOut(LIBRARY_PARTS)] }),
]);

for (const name of WASM) copyFileSync(`node_modules/${name}/${name}.wasm`, `dist/${name}.wasm`);

const hash = createHash('sha256');
for (const file of ['cli', 'guard', 'library', ...Object.keys(PARTS)].map((name) => `dist/${name}.cjs`)) {
  // esbuild leaves regular expressions as they are; the executable reads the bundles as single bytes.
  const ascii = readFileSync(file, 'utf8').replace(
    /[\u0080-\uffff]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  writeFileSync(file, ascii);
  hash.update(ascii);
}
const loader = { ...common, format: 'cjs', define: { BUILD_ID: JSON.stringify(hash.digest('hex').slice(0, 8)) } };
await build({
  ...loader,
  entryPoints: ['src/cli/bin.ts'],
  outfile: 'dist/lint-briefs.cjs',
  banner: { js: '#!/usr/bin/env node' },
});
await build({ ...loader, entryPoints: ['src/cli/bundles.ts'], outfile: 'dist/bundles.cjs' });

// The library is an ES module that hands on the exports of its bundle.
const { metafile } = await build({
  ...common,
  bundle: false,
  entryPoints: ['src/index.ts'],
  format: 'esm',
  write: false,
});
writeFileSync(
  'dist/index.js',
  `import { createRequire } from 'node:module';
export const { ${Object.values(metafile.outputs)[0].exports.join(', ')} } =
  createRequire(import.meta.url)('./bundles.cjs').start('library.cjs', 'library');
`,
);
chmodSync('dist/lint-briefs.cjs', 0o755);

const { outputFiles } = await build({
  ...common,
  entryPoints: ['src/harnesses/claude/plugin.ts'],
  format: 'esm',
  write: false,
});
const { pluginManifest } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
writeFileSync(
  '.claude-plugin/plugin.json',
  `${JSON.stringify(pluginManifest(JSON.parse(readFileSync('package.json', 'utf8'))), null, 2)}\n`,
);

const tsc = [
  'node_modules/typescript/bin/tsc',
  '--noEmit',
  'false',
  '--declaration',
  '--emitDeclarationOnly',
  '--noCheck',
  '--outDir',
  'dist/types',
];
execFileSync(process.execPath, tsc, { stdio: 'inherit' });

const inputs = [
  ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  ...WASM.map((name) => `node_modules/${name}`),
];
const bundled = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...bundled].sort().map((dir) => {
  const { name, version, license } = JSON.parse(readFileSync(`${dir}/package.json`, 'utf8'));
  const file = readdirSync(dir).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(`${dir}/${file}`, 'utf8').trim() : ''}`;
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
