// rust-analyzer's edges: from a name in a path to the file that defines that module, item or macro.
// Methods, fields, variants and associated items are left out, since they need types. So is the `crate` of `pub(crate)`.
// Needs `cargo` and `rust-analyzer` on PATH, and RUST_SRC_PATH set to the standard library's sources. Offline,
// take the Cargo.toml out of that directory, or `format!` and the like are not expanded.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
const isLibrary = ({ kind }) => kind.some((one) => /lib$|proc-macro/.test(one));
const underscored = (name) => name.replaceAll('-', '_');

/** The workspace's crates as a rust-project.json, which needs no third-party crate. */
function describeProject(root, copy) {
  const { packages } = JSON.parse(run(root, 'cargo', 'metadata', '--no-deps', '--offline', '--format-version=1'));
  const tested = packages.flatMap((owner) => owner.targets.map((target) => ({ owner, target, isTested: true })));
  // As in Cargo, others depend on a library without its dev-dependencies, which could form a cycle.
  const plain = tested.filter(({ target }) => isLibrary(target)).map((one) => ({ ...one, isTested: false }));
  const crates = [...tested, ...plain];
  const isPatched = (name) =>
    new RegExp(`^\\[patch[^[]*^${name} *=`, 'm').test(fs.readFileSync(join(root, 'Cargo.toml'), 'utf8'));
  const libraryOf = ({ name, rename }) => {
    const crate = crates.findLastIndex(({ owner, target }) => owner.name === name && isLibrary(target));
    return crate < 0 ? [] : { crate, name: underscored(rename ?? crates[crate].target.name) };
  };
  const dependenciesOf = ({ owner, target }, isDev) =>
    [...(isLibrary(target) || isDev ? [] : [owner]), ...owner.dependencies]
      .filter((one) => one === owner || ((one.kind === 'dev') === isDev && (one.path || isPatched(one.name))))
      .flatMap(libraryOf);
  return {
    sysroot: run(root, 'rustc', '--print', 'sysroot').trim(),
    sysroot_src: process.env.RUST_SRC_PATH,
    crates: crates.map((crate) => ({
      display_name: underscored(crate.target.name),
      root_module: join(copy, relative(root, crate.target.src_path)),
      edition: crate.target.edition,
      deps: [...dependenciesOf(crate, false), ...(crate.isTested ? dependenciesOf(crate, true) : [])],
      is_proc_macro: crate.target.kind.includes('proc-macro'),
      cfg: ['test', 'unix', ...Object.keys(crate.owner.features).map((name) => `feature="${name}"`)],
      is_workspace_member: true,
      source: { include_dirs: [copy], exclude_dirs: [] },
    })),
  };
}

/** Indexes a copy in which `#[cfg]` is an inert attribute, so that the code of every platform is read. */
function writeIndex(repo, copy, index) {
  for (const file of repo.files.filter(isTarget)) {
    fs.mkdirSync(dirname(join(copy, file)), { recursive: true });
    fs.writeFileSync(join(copy, file), (repo.read(file) ?? '').replace(/(#!?\[)cfg\(/g, '$1doc('));
  }
  fs.writeFileSync(join(copy, 'rust-project.json'), JSON.stringify(describeProject(repo.root, copy)));
  const output = fs.openSync(`${index}.part`, 'w');
  execFileSync('rust-analyzer', ['lsif', '.'], { cwd: copy, stdio: ['ignore', output, 'inherit'] });
  fs.renameSync(`${index}.part`, index);
}

async function readIndex(index, copy) {
  const [vertices, next, documentOf] = [new Map(), new Map(), new Map()];
  for await (const line of createInterface({ input: fs.createReadStream(index) })) {
    const one = JSON.parse(line);
    if (one.label === 'document') vertices.set(one.id, relative(copy, fileURLToPath(one.uri)));
    else if (one.label === 'range') vertices.set(one.id, one);
    else if (one.label === 'hoverResult') vertices.set(one.id, one.result.contents.value.slice(0, 300));
    else if (one.label === 'contains') for (const range of one.inVs) documentOf.set(range, vertices.get(one.outV));
    else if (one.type === 'edge') next.set(`${one.outV} ${one.label}`, one.inV ?? one.document);
  }
  const follow = (id, ...labels) => vertices.get(labels.reduce((at, label) => next.get(`${at} ${label}`), id));
  return [...documentOf].map(([id, file]) => ({
    file,
    range: vertices.get(id),
    target: follow(id, 'next', 'textDocument/definition', 'item'),
    hover: follow(id, 'next', 'textDocument/hover') ?? '',
  }));
}

const isTarget = (file) => file.endsWith('.rs');
/** A hover starts with the path of what holds the definition. That of a member ends in a type. */
const MEMBER = /^\s*```rust\n[\w:]*::[A-Z]\w*\n```\s*```rust/;
const MACRO_DEFINITION = /^( *)macro_rules! \w+ \{$[\s\S]*?^\1\}/gm;

export async function oracle(repo) {
  // Indexing takes minutes, so a commit's index is kept.
  const copy = join(tmpdir(), 'rust-oracle', run(repo.root, 'git', 'rev-parse', 'HEAD').trim());
  const index = `${copy}.lsif`;
  if (!fs.existsSync(index)) writeIndex(repo, copy, index);

  const lines = new Map();
  function isPathSegment({ file, range: { start, end }, hover }) {
    const line = lines.getOrInsertComputed(file, () => repo.read(file).split('\n'))[start.line] ?? '';
    const [before, name] = [line.slice(0, start.character), line.slice(start.character, end.character)];
    return (
      start.line === end.line &&
      /^(?:r#)?(?!Self$)\w+$/.test(name) &&
      !/(?<!\.)\.$|\bpub ?\($/.test(before) &&
      !MEMBER.test(hover)
    );
  }
  const isOurs = (file) => !!file && repo.kind(file) === 'file';
  const references = (await readIndex(index, copy)).filter(({ file }) => isOurs(file));
  const files = new Set(references.map(({ file }) => file));
  const edges = references
    .filter((one) => files.has(one.target) && one.target !== one.file && isPathSegment(one))
    .map(({ file, target }) => `${file} -> ${target}`);
  // rust-analyzer resolves nothing in the definition of a macro, so it cannot refute what we find there.
  const known = new Set(edges);
  const counts = ({ target, at: { source, start } }) =>
    known.has(`${source.file} -> ${target}`) ||
    !source.text.matchAll(MACRO_DEFINITION).some(({ index, 0: text }) => index < start && start < index + text.length);
  return { files: [...files], edges, counts, isTarget: (file) => files.has(file) };
}
