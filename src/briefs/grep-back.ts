import { unique } from '../base/collections.ts';
import { anyHolds, type Glob } from '../base/globs/glob.ts';
import { pathspecs } from '../base/globs/pathspec.ts';
import { isWithin } from '../base/paths.ts';
import { code, fence, shellWord } from '../base/quote.ts';
import type { Claim } from '../ownership/owner.ts';
import type { PlannedAgent } from '../plan/plan.ts';
import { paragraphs, section } from './markdown.ts';

const AT_ROOT = 'cd "$(git rev-parse --show-toplevel)"';

// grep cannot look across lines, nor discount an old text that is part of the new one.
const EXACT_SEARCH =
  'const [text, within, ...files] = process.argv.slice(1); for (const file of files) { let all = ""; try { all = fs.readFileSync(file, "utf8").replaceAll("\\r\\n", "\\n") } catch {} if ((within ? all.split(within) : [all]).some((part) => part.includes(text))) console.log(file) }';

/** A command that prints exactly the files of a claim, untracked ones too, each ended by NUL. */
function listFiles(claims: Claim[], planFiles: string[], submodules: readonly string[]): string {
  const left = planFiles.filter((path) => anyHolds(claims, path) && !claims.some(({ glob }) => glob.base === path));
  const excluded: Glob[] = [...claims.flatMap(({ except }) => except), ...left.map((base) => ({ base, rest: '' }))];
  const exclusions = unique(excluded.flatMap((glob) => pathspecs(glob, true)));
  // Git 2.39 misreads exclusions when all the other pathspecs share a directory; one that matches nothing prevents that.
  const specs = [
    ...unique(claims.flatMap(({ glob }) => pathspecs(glob))),
    ...(exclusions.length ? ['.git', ...exclusions] : []),
  ]
    .map(shellWord)
    .join(' ');
  const reachesSubmodule = submodules.some((dir) =>
    claims.some(({ glob, files }) => isWithin(dir, glob.base) || files.some((file) => isWithin(dir, file))),
  );
  if (!reachesSubmodule) return `git ls-files -z --cached --others --exclude-standard -- ${specs}`;
  return `{ git ls-files -z --recurse-submodules -- ${specs}; git ls-files -z --others --exclude-standard -- ${specs}; }`;
}

function search(files: string, text: string, { within = '', word = false } = {}): string {
  const exact = text.includes('\n') || within !== '';
  const command = exact
    ? `node -e ${shellWord(EXACT_SEARCH)} -- ${shellWord(text)} ${shellWord(within)}`
    : `grep -ls${word ? 'w' : ''}F -e ${shellWord(text)} -- /dev/null`;
  return fence(`${AT_ROOT}\n${files} |\n  xargs -0 ${command} || true`, 'sh');
}

/** The checks that show a sweep reached every file. */
export function grepBack(agent: PlannedAgent, planFiles: string[], submodules: readonly string[]): string {
  const checks = agent.tasks.flatMap(({ op, find, replace, claims, evidence }) => {
    if ((op !== 'sweep' && !find) || !claims.length) return [];
    const files = listFiles(claims, planFiles, submodules);
    if (find) {
      const within = replace?.value.includes(find.value) ? replace.value : '';
      const old = paragraphs(
        'Files that still have the old text. This must print nothing:',
        search(files, find.value, { within }),
      );
      return [
        old,
        ...(replace?.value ? [paragraphs('Files that have the new text:', search(files, replace.value))] : []),
      ];
    }
    if (!evidence.symbols)
      return [
        paragraphs(
          'The files that the sweep covers. Account for each one that you did not change:',
          fence(`${AT_ROOT}\n${files} | tr '\\0' '\\n'`, 'sh'),
        ),
      ];
    return agent.spec.symbols.map(({ value }) => {
      const name = value.replace(/^.*[#.]/, '');
      return paragraphs(
        `Files that still mention ${code(name)}. After a rename, explain each:`,
        search(files, name, { word: true }),
      );
    });
  });
  return checks.length
    ? section(
        'Grep-back',
        'When you have finished, run each block and paste its output into your report.',
        ...unique(checks),
      )
    : '';
}
