// The executable. It starts a bundle from V8's compiled form of it, which Node 20 does not keep by itself.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

declare const BUILD_ID: string;

const [, , command = '', option] = process.argv;
const isGuard = command === 'guard' && option !== '--help' && option !== '-h';
const filename = `${__dirname}/${isGuard ? 'guard' : 'cli'}.cjs`;
const kind = /^(?:guard|run|plan|compile|init|install|explain)$/.test(command) ? command : 'check';
const cache = `${__dirname}/${kind}.${BUILD_ID}-${process.versions.v8}-${process.arch}.cache`;

/**
 * V8 does not check its compiled code, and one damaged block crashes Node, which a harness takes for a pass. So the
 * file holds the code twice: comparing two copies is faster than loading a module that has a checksum.
 */
function readCache(): Buffer | undefined {
  try {
    const both = readFileSync(cache);
    const first = both.subarray(0, both.length >> 1);
    return first.length && first.equals(both.subarray(first.length)) ? first : undefined;
  } catch {
    return undefined;
  }
}

const cachedData = readCache();
// The build escapes everything outside ASCII, and wraps the bundle in a function.
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

function saveCache(): void {
  const draft = `${cache}.${process.pid}`;
  try {
    const data = script.createCachedData();
    writeFileSync(draft, Buffer.concat([data, data]));
    renameSync(draft, cache);
  } catch {
    // A read-only installation works as well, a little slower.
    if (existsSync(draft)) rmSync(draft);
  }
}

// The cache holds only functions that have run. Now and then it takes in those of one more run.
if (!cachedData || script.cachedDataRejected || Math.random() < 0.05) process.once('exit', saveCache);
else if (!isGuard && process.versions.v8.startsWith('11.3.')) {
  // Node's own compiled modules are void once a flag has changed, so these load first.
  for (const name of ['node:child_process', 'node:os']) process.getBuiltinModule(name);
  // Node 20 optimises code that a check will not run again, on the core that git needs. Long work still gets there.
  process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=2000000');
}
script.runInThisContext()(require, filename);
