import { frontMatter } from '../../base/front-matter.ts';
import { child, dirOf, nameOf } from '../../base/paths.ts';
import { placeIn, type Source, type Text } from '../../base/source.ts';
import type { Reader } from '../format.ts';
import { type Agent, emptyAgent, plainTask } from '../manifest.ts';
import { asPath, pathsIn } from '../prose/paths.ts';
import { idMaker, pathText } from '../prose/sections.ts';

/** The values of a front matter key. Much of this front matter is not valid YAML, so only the key's own lines are read. */
function valuesOf(source: Source, key: string): Text[] {
  const front = frontMatter(source.text);
  const block =
    front &&
    new RegExp(`^${key}[ \\t]*:(.*(?:\\r?\\n(?![\\w"']).*)*)`, 'im').exec(source.text.slice(front.start, front.end));
  if (!front || !block?.[1]) return [];
  const offset = front.start + block.index + block[0].length - block[1].length;
  const inBrackets = block[1].trimStart().startsWith('[');
  const items = inBrackets
    ? /#\s.*|"[^"\n]*"|'[^'\n]*'|[^\s,[\]](?:\{[^}\n]{0,400}\}|\[[^\]\n]{0,400}\]+|[^,\]\n])*/g
    : /#.*|(?!- )\S.*/g;
  return [...block[1].matchAll(items)].flatMap(({ 0: item, index }) => {
    const value = item
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2');
    return value ? [{ value, at: placeIn(source, offset + index, offset + index + item.trimEnd().length) }] : [];
  });
}

/** An entry is a path, perhaps with a remark after it. */
function claimsIn({ value, at }: Text): Text[] {
  const whole =
    asPath(value, true) ?? (/^[\w.-]+$/.test(value) && !/^(?:none|null|tbd)$/i.test(value) ? value : undefined);
  const paths = whole ? [whole] : pathsIn(value.replace(/\s\(.*/, ''), true).map(({ path }) => path);
  return paths.map((path) => ({ value: path, at }));
}

function readPlan(source: Source, makeId: (name: string) => string): Agent {
  const stem = nameOf(source.file).replace(/-?PLAN\.md$|\.md$/i, '');
  const body = frontMatter(source.text)?.body ?? 0;
  const at = valuesOf(source, 'plan')[0]?.at ?? placeIn(source);
  const text = source.text.slice(body).replaceAll('\r\n', '\n');
  const objective = /<objective>([^<]*)/.exec(text)?.[1]?.trim().split('\n', 1)[0];
  const [wave] = valuesOf(source, 'wave');
  const owns = valuesOf(source, 'files[_-]modified').flatMap(claimsIn);
  const summary = { value: child(dirOf(source.file), `${stem}${stem && '-'}SUMMARY.md`), at };
  return {
    ...emptyAgent({ value: makeId(stem || 'plan'), at }),
    tasks: [
      plainTask({ value: `${objective ?? stem}\n\n${text.trim()}`, at: placeIn(source, body, source.text.length) }),
    ],
    owns: source.file.startsWith('<') || source.file.startsWith('/') ? owns : [...owns, summary],
    wave: wave && Number.isFinite(Number(wave.value)) ? { ...wave, value: Number(wave.value) } : undefined,
    mentions: [...source.text.matchAll(/<files>([^<]*)<\/files>/g)].flatMap(({ 1: list = '', index }) =>
      pathsIn(
        list.replace(/\s\([^)/]*\)/g, (remark) => ' '.repeat(remark.length)),
        true,
      ).map((path) => pathText(source, { start: index + '<files>'.length }, path)),
    ),
  };
}

export const reader: Reader = {
  recognises: (sources) =>
    sources.some((source) =>
      /^(?:files[_-]modified|must_haves)\s*:/im.test(source.text.slice(0, frontMatter(source.text)?.end ?? 0)),
    ),
  read(sources, empty) {
    const makeId = idMaker();
    const agents = sources.map((source) => readPlan(source, makeId));
    const lastWave = Math.max(0, ...agents.map(({ wave }) => wave?.value ?? 0));
    for (const agent of agents) {
      const { source } = agent.id.at;
      // GSD runs by wave alone, whatever `depends_on` says, and closes gaps in a later pass.
      const closesGaps = /^true$/i.test(valuesOf(source, 'gap_closure')[0]?.value ?? '');
      if (closesGaps)
        agent.wave = { value: lastWave + 1 + (agent.wave?.value ?? 1), at: agent.wave?.at ?? agent.id.at };
      else if (agents.some(({ wave }) => wave)) agent.wave ??= { value: 1, at: agent.id.at };
      else {
        agent.after = valuesOf(source, 'depends_on').flatMap(({ value, at }) => {
          const earlier = agents
            .slice(0, agents.indexOf(agent))
            .find(({ id }) => Number(/\d+$/.exec(id.value)) === Number(/\d+(?=\D*$)/.exec(value)));
          return earlier ? [{ value: earlier.id.value, at }] : [];
        });
      }
    }
    return {
      ...empty,
      name: nameOf(dirOf(sources[0]?.file ?? '')) || undefined,
      agents,
    };
  },
};
