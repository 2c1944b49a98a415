// Starts a bundle from V8's compiled form of it. Node's own compile cache has only the code that runs as a module loads.

import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

declare const BUILD_ID: string;

/**
 * V8 does not check its compiled code, and one damaged block crashes Node, which a harness takes for a pass. So the
 * file holds the code twice: comparing two copies is faster than loading a module that has a checksum.
 */
function readCache(cache: string): Buffer | undefined {
  try {
    const both = readFileSync(cache);
    const first = both.subarray(0, both.length >> 1);
    return first.length && first.equals(both.subarray(first.length)) ? first : undefined;
  } catch {
    return undefined;
  }
}

function saveCache(cache: string, script: Script): void {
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

/** Runs a bundle that lies beside this file. `use` names its cache. */
export function start(file: string, use: string): unknown {
  const filename = `${__dirname}/${file}`;
  const cache = `${__dirname}/${use}.${BUILD_ID}-${process.versions.v8}-${process.arch}.cache`;
  const cachedData = readCache(cache);
  // The build escapes everything outside ASCII.
  const source = `(function (require, module, exports, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData });
  // The cache holds only functions that have run. Now and then it takes in those of one more run.
  if (!cachedData || script.cachedDataRejected || Math.random() < 0.05) unsaved.push(() => saveCache(cache, script));
  const module = { exports: {} };
  script.runInThisContext()(requireWithParts, module, module.exports, filename, __dirname);
  return module.exports;
}

const unsaved: (() => void)[] = [];
process.once('exit', () => {
  for (const save of unsaved) save();
});

/** What few calls need is a bundle of its own, so that the others read neither it nor its compiled code. */
const parts: Record<string, unknown> = {};
function requirePart(file: string): unknown {
  parts[file] ??= start(file, file.replace('.cjs', ''));
  return parts[file];
}
const requireWithParts = Object.assign(
  (id: string) => (id.startsWith('./') && id.endsWith('.cjs') ? requirePart(id.slice(2)) : require(id)),
  { resolve: require.resolve },
);
