// javac's edges from each file to the files whose classes it names, in imports or in code. Needs a JDK's `java` on PATH.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PROGRAM = fileURLToPath(new URL('NamedClasses.java', import.meta.url));

// All files are one compilation, in which a class can exist only once. Where a repository holds a second copy of its
// sources, JAVA_FILES is a regular expression for the paths of the one to compile. We still read the whole repository.
const chosen = new RegExp(process.env.JAVA_FILES ?? '');

export function oracle(repo) {
  const isTarget = (file) => file.endsWith('.java');
  // A module declaration would confine the compilation to that module.
  const files = repo.files.filter((file) => isTarget(file) && chosen.test(file) && !file.endsWith('module-info.java'));
  const output = execFileSync('java', ['-Xss16m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', PROGRAM], {
    cwd: repo.root,
    input: files.join('\n'),
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return { files, edges: output.split('\n').filter(Boolean), isTarget };
}
