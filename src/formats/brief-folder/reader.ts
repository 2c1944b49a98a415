import { frontMatter } from '../../base/front-matter.ts';
import { readMarkdown } from '../../base/markdown/read.ts';
import { nameOf } from '../../base/paths.ts';
import { placeIn } from '../../base/source.ts';
import type { Reader } from '../format.ts';
import { type Agent, emptyAgent, plainTask } from '../manifest.ts';
import { claimsIn } from '../prose/claim-lists.ts';
import { addOrder, type Named } from '../prose/ordering.ts';
import { idMaker } from '../prose/sections.ts';

export const reader: Reader = {
  recognises: (_, folder) => folder,
  read(sources, empty) {
    const makeId = idMaker();
    const named = sources
      .filter(({ file }) => !/^(?:readme|dispatcher|index)\./i.test(nameOf(file)))
      .map((source): Named => {
        const start = frontMatter(source.text)?.body ?? 0;
        const { lines } = readMarkdown(source.text, start);
        const at = placeIn(source, start, start + (lines[0]?.text.length ?? 0));
        const id = makeId(nameOf(source.file).replace(/\.\w+$/, ''));
        const text = {
          value: source.text.slice(start).replaceAll('\r\n', '\n').trim() || id,
          at: placeIn(source, start, source.text.length),
        };
        const agent: Agent = {
          ...emptyAgent({ value: id, at }),
          tasks: [{ ...plainTask(text), lines }],
          owns: claimsIn(source, lines).owns.map(({ value, at: place }) => ({ value, at: place })),
          op: /\byou are read-only\b/i.test(text.value) ? { value: 'read-only', at } : undefined,
          isolation: /\bwork only in (?:the|your) worktree\b|^isolation: worktree/im.test(source.text)
            ? { value: 'worktree', at }
            : undefined,
        };
        return { agent, kind: 'agent', code: id, body: lines };
      });
    addOrder(named, []);
    return { ...empty, agents: named.map(({ agent }) => agent) };
  },
};
