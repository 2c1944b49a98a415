// The executable. It starts a bundle from V8's compiled form of it, which Node 20 does not keep by itself.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

declare const BUILD_ID: string;

const [, , command, option] = process.argv;
const bundle = `${__dirname}/${command === 'guard' && option !== '--help' && option !== '-h' ? 'guard' : 'cli'}.cjs`;
const cache = `${bundle}.${BUILD_ID}-${process.versions.v8}-${process.arch}.cache`;

let cachedData: Buffer | undefined;
try {
  cachedData = readFileSync(cache);
} catch {
  // The first start under this version of Node.
}
// The build escapes everything outside ASCII, and wraps the bundle in a function.
const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
if (!cachedData || process.env.LINT_BRIEFS_WARM_CACHE) {
  process.once('exit', () => {
    try {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
      renameSync(`${cache}.${process.pid}`, cache);
    } catch {
      // A read-only installation works as well, a little slower.
    }
  });
}
script.runInThisContext()(require, bundle);
