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

/** The files of some claims, to git. */
interface Files {
  specs: string;
  reachesSubmodule: boolean;
  /** In a run, the agent's tree. Its commands then need no `cd`, which a harness would ask about. */
  dir?: string;
}

function filesOf(claims: Claim[], planFiles: string[], submodules: readonly string[], dir?: string): Files {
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
  const reachesSubmodule = submodules.some((module) =>
    claims.some(({ glob, files }) => isWithin(module, glob.base) || files.some((file) => isWithin(module, file))),
  );
  return { specs, reachesSubmodule, dir };
}

/** A command that prints exactly those files, untracked ones too, each ended by NUL. */
const listing = ({ specs, reachesSubmodule }: Files): string =>
  reachesSubmodule
    ? `{ git ls-files -z --recurse-submodules -- ${specs}; git ls-files -z --others --exclude-standard -- ${specs}; }`
    : `git ls-files -z --cached --others --exclude-standard -- ${specs}`;

const listFiles = (files: Files): string =>
  fence(
    files.dir
      ? `git -C ${shellWord(files.dir)} ls-files --cached --others --exclude-standard -- ${files.specs}`
      : `${AT_ROOT}\n${listing(files)} | tr '\\0' '\\n'`,
    'sh',
  );

/** Empty where only `run done` can search without asking for approval. */
function search(files: Files, text: string, { within = '', word = false } = {}): string {
  const exact = text.includes('\n') || within !== '';
  const options = `-l${files.dir ? '' : 's'}${word ? 'w' : ''}F -e ${shellWord(text)} --`;
  if (files.dir)
    return exact || files.reachesSubmodule
      ? ''
      : fence(`git -C ${shellWord(files.dir)} grep --untracked ${options} ${files.specs} || true`, 'sh');
  const command = exact
    ? `node -e ${shellWord(EXACT_SEARCH)} -- ${shellWord(text)} ${shellWord(within)}`
    : `grep ${options} /dev/null`;
  return fence(`${AT_ROOT}\n${listing(files)} |\n  xargs -0 ${command} || true`, 'sh');
}

const titled = (title: string, block: string): string[] => (block ? [paragraphs(title, block)] : []);

/** The checks that show a sweep reached every file. */
export function grepBack(
  agent: PlannedAgent,
  planFiles: string[],
  submodules: readonly string[],
  dir?: string,
): string {
  const sweeps = agent.tasks.filter(({ op, find, claims }) => (op === 'sweep' || find) && claims.length);
  const checks = sweeps.flatMap(({ find, replace, claims, evidence }) => {
    const files = filesOf(claims, planFiles, submodules, dir);
    if (find) {
      const within = replace?.value.includes(find.value) ? replace.value : '';
      return [
        ...titled(
          'Files that still have the old text. This must print nothing:',
          search(files, find.value, { within }),
        ),
        ...titled('Files that have the new text:', replace?.value ? search(files, replace.value) : ''),
      ];
    }
    if (!evidence.symbols)
      return titled('The files that the sweep covers. Account for each one that you did not change:', listFiles(files));
    return agent.spec.symbols.flatMap(({ value }) => {
      const name = value.replace(/^.*[#.]/, '');
      return titled(
        `Files that still mention ${code(name)}. After a rename, explain each:`,
        search(files, name, { word: true }),
      );
    });
  });
  const byRun =
    dir &&
    sweeps.some(({ op, find }) => op === 'sweep' && find) &&
    '`run done` searches your files for the old text too, and ends your turn only if none is left.';
  return checks.length || byRun
    ? section(
        'Grep-back',
        checks.length && 'When you have finished, run each block and paste its output into your report.',
        ...unique(checks),
        byRun,
      )
    : '';
}
