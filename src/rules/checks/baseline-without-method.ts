import { code } from '../../base/quote.ts';
import { narrow, placeIn, type Text } from '../../base/source.ts';
import type { Report, Rule } from '../rule.ts';

const ASKS =
  /\b(?:(?:establish|get|take|capture|record|measure|gather|obtain|collect|determine|run|create|compare\b[^.\n]{0,40}?\b(?:against|with|to))\b(?: [\w'’-]+){0,4}? baseline\b(?! (?:align|grid|migration|profile))|baseline (?:first|before)|(?:from|on|with|against|get|to|ensure) (?:a|the) (?:clean|pristine|unmodified) (?:working )?(?:tree|checkout|copy|directory)|(?:working tree|git status|tree) is clean|(?:fail\w*|pass\w*|errors?) (?:\w+ ){0,2}(?:before|without) your changes?)/i;
const SAFE_WAY =
  /git (?:-C \S+ )?(?:show|diff|worktree add|archive|cat-file|stash create)|run show|(?:separate|temporary|scratch|own) (?:worktree|clone|copy)|before (?:you )?(?:edit|chang|touch|start|mak)/i;

function check({ value, at }: Text, agents: string[], context: string): Report[] {
  const asked = ASKS.exec(value);
  if (
    !asked ||
    SAFE_WAY.test(value + context) ||
    /\b(?:not|never|n['’]t)\s+(?:\w+ )?$/i.test(value.slice(0, asked.index))
  )
    return [];
  return [
    {
      message: `${agents[0] ? code(agents[0]) : 'The context'} asks for “${asked[0]}” and does not say how. Agents reach for the stash, which takes everyone’s work.`,
      help: 'Name the method: read earlier content with `git show HEAD:<path>`.',
      at: narrow(at, asked[0]),
      agents,
    },
  ];
}

export const rule: Rule = {
  id: 'baseline-without-method',
  severity: 'warning',
  summary: 'The text asks for a baseline or a clean tree, and names no safe way.',
  check({ manifest, agents }) {
    if (!manifest.traits.instructs) return [];
    const { context = '', at } = manifest;
    return [
      ...check({ value: context, at: placeIn(at.source, 0, at.source.text.length) }, [], ''),
      ...agents.flatMap(({ id, tasks, commands }) => {
        const methods = [context, ...commands.map(({ text }) => text.value)].join('\n');
        return tasks.flatMap(({ text }) => check(text, [id], methods)).slice(0, 1);
      }),
    ];
  },
};
