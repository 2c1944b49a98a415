import { frontMatter } from '../../base/front-matter.ts';
import { type Line, lineEnd } from '../../base/markdown/line.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import { looksLikeFile } from '../../base/paths.ts';
import { narrow, type Source, type Text } from '../../base/source.ts';
import type { Reader } from '../format.ts';
import { AT_THE_ROOT, type ProsePath, pathsIn } from '../prose/paths.ts';
import { agentOf, allTicked, idMaker, lineText, pathText, titleOf } from '../prose/sections.ts';
import { classifyWording } from '../prose/task-wording.ts';

const TASK =
  /^\s{0,4}(?:(?:[-*+]|\d+\.)\s*\[(.?)\]\s*|#{2,6}\s{0,12}(?:\[(.)\]\s*)?(?:[^\w\s*]{1,12}\s*)?|[-*+]\s+(?=\*\*)|(?=\*\*T\d+\W+\[P\]))(?:\[P\]\s*)?[*_[`]{0,8}(T-?\d{1,4}(?:\.\d+|-?[a-z])?)\b/i;
const PARALLEL = /\[P\\?\]/i;
/** The feature's own documents, which tasks cite all the time. */
const SPEC_DOCUMENT =
  /(?:^|\/)(?:spec|plan|tasks|research|data-model|quickstart|constitution)\.md$|^(?:specs\/[^/]+\/)?contracts\/[^/]*\.(?:ya?ml|md|json)$/;
const FILE_LABEL = /^[\s*_-]*(?:files?|paths?|location|target|output)\b[^:`]{0,20}:/i;

function written(line: Line, from: number): ProsePath[] {
  const all = pathsIn(line.text);
  // In "Create `index.ts` in `types/`", the two make one path.
  const [dir, another] = all.filter(({ path, role }) => path.endsWith('/') && role !== 'cited');
  const inFull = (found: ProsePath): ProsePath =>
    dir && !another && !found.path.includes('/') && !AT_THE_ROOT.test(found.path)
      ? { ...found, path: dir.path + found.path }
      : found;
  const paths = all.filter(({ path, role, start }) => {
    if (start < from || role === 'cited') return false;
    if (SPEC_DOCUMENT.test(path))
      return /\b(?:update|create|write|edit|add .* to)\W+(?:the\W+)?$/i.test(line.text.slice(0, start));
    // "Create a migration in db/" writes one new file there; only a sweep takes the directory.
    return (
      (looksLikeFile(path) && !path.includes('*')) ||
      (path.includes('/') && classifyWording(line.text.slice(from)).op === 'sweep')
    );
  });
  return paths.filter(({ role }, n) => n === 0 || role === 'changed').map(inFull);
}

function claimsOf(source: Source, line: Line, from: number, body: Line[]): Text[] {
  const claims = (one: Line, paths: ProsePath[]): Text[] => paths.map((path) => pathText(source, one, path));
  const prose = body.filter(({ kind }) => kind === 'text');
  const labelled = prose.flatMap((one, n) => {
    const listed =
      FILE_LABEL.test(one.text) ||
      (/^\s*[-*+] `/.test(one.text) &&
        FILE_LABEL.test(
          prose.slice(Math.max(0, n - 8), n).findLast(({ text }) => !/^\s*[-*+] `/.test(text))?.text ?? '',
        ));
    return listed
      ? claims(
          one,
          pathsIn(one.text).filter(({ path, role }) => role !== 'cited' && looksLikeFile(path)),
        )
      : [];
  });
  // A task's sentence may be wrapped.
  const wrapped = prose.slice(0, prose.findIndex(({ continues, text }) => !continues || FILE_LABEL.test(text)) >>> 0);
  const sentence = {
    ...line,
    text: source.text
      .slice(line.start, lineEnd(wrapped.at(-1) ?? line))
      .replace(/\r?\n/g, (end) => ' '.repeat(end.length)),
  };
  const own = written(line, from);
  const found = [...claims(line, own.length || !wrapped.length ? own : written(sentence, from)), ...labelled];
  return found.length
    ? found
    : prose.flatMap((one) =>
        claims(
          one,
          written(one, 0).filter(({ role, path }) => role === 'changed' && path.includes('/')),
        ),
      );
}

export const reader: Reader = {
  recognises: (sources, folder) =>
    !folder &&
    (sources[0]?.text
      .match(new RegExp(TASK, 'gim'))
      ?.filter((task) => /T-?\d{3}/i.test(task) || sources[0]?.text.includes('[P]')).length ?? 0) > 0,
  read(sources, empty) {
    const source = sources[0] as Source;
    const { lines } = readMarkdown(source.text, frontMatter(source.text)?.body);
    const manifest = { ...empty, name: titleOf(lines) };
    const makeId = idMaker();
    const taskOn = (line: Line): RegExpExecArray | null =>
      line.kind === 'text' || line.kind === 'heading' ? TASK.exec(line.text) : null;
    let wave = 0;
    let inParallelRun = false;
    for (let n = 0; n < lines.length; n += 1) {
      const line = lines[n] as Line;
      const task = taskOn(line);
      if (!task) {
        inParallelRun &&= line.kind !== 'heading';
        continue;
      }
      const belongs = (next: Line): boolean =>
        !taskOn(next) &&
        (line.level
          ? !next.level || next.level > line.level
          : !next.level && (next.kind !== 'text' || next.continues || !/^\S/.test(next.text)));
      const body: Line[] = [];
      for (let next = lines[n + 1]; next && belongs(next); next = lines[++n + 1]) body.push(next);

      const parallel = PARALLEL.test(line.text);
      wave += Number(!(parallel && inParallelRun));
      inParallelRun = parallel;
      if ((task[1] ?? task[2])?.toLowerCase() === 'x' || (line.level && allTicked(body))) {
        manifest.finished += 1;
        continue;
      }
      const rest = line.text.slice(task[0].length).replace(/^(?:[\s*_:`\]—–-]|\\?\[[\w ,-]{1,16}\\?\])+/, '');
      const at = narrow(lineText(source, line).at, task[3] as string);
      const agent = agentOf({ value: makeId(task[3] as string), at }, rest, body);
      for (const { text } of agent.tasks) text.at.end = Math.max(text.at.end, line.start + line.text.length);
      manifest.agents.push({
        ...agent,
        wave: { value: wave, at },
        owns: claimsOf(source, line, line.text.length - rest.length, body),
      });
    }
    return manifest;
  },
};
