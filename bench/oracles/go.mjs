// The edges that go/types finds: from a file to those that declare the package-level names it uses.
// With GO_EDGES=methods, to those that declare the methods it uses instead. Needs `go` on PATH.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PROGRAM = fileURLToPath(new URL('go-edges.go', import.meta.url));
const env = { ...process.env, GOFLAGS: '', GOPROXY: 'off', GOTOOLCHAIN: 'local', GOWORK: 'off', CGO_ENABLED: '0' };

export function oracle(repo) {
  const input = repo.files.join('\n');
  const found = JSON.parse(execFileSync('go', ['run', PROGRAM, repo.root], { env, input, maxBuffer: Infinity }));
  const ofMethods = process.env.GO_EDGES === 'methods';
  const checked = new Set(found.files);
  return {
    files: found.files,
    edges: ofMethods ? found.methods : found.names,
    isTarget: (file) => checked.has(file),
    counts: ({ names }) => names.some((name) => name.includes('.') === ofMethods),
  };
}
