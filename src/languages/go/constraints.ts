// Build constraints, as `go help buildconstraint` has them.

import { memoize, unique } from '../../base/collections.ts';
import { nameOf } from '../../base/paths.ts';

const UNIXES = 'aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris'.split(' ');
const SYSTEMS = [...UNIXES, ...'js nacl plan9 wasip1 windows zos'.split(' ')];
const PROCESSORS =
  '386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm'.split(' ');
const BASED_ON: Record<string, string> = { android: 'linux', illumos: 'solaris', ios: 'darwin' };
const SUFFIX = new RegExp(`(?:_(${SYSTEMS.join('|')}))?(?:_(${PROCESSORS.join('|')}))?(?:_test)?\\.go$`);
/** Beyond these, two files are taken to meet, rather than every build tried. */
const MAX_FREE_TAGS = 6;
const MAX_TOKENS = 200;

/** All that a build must meet to hold a file, as one expression. It is empty if every build does. */
export function constraintOf(path: string, buildLine?: string): string {
  const parts = [buildLine && `(${buildLine})`, ...(SUFFIX.exec(nameOf(path))?.slice(1) ?? [])];
  return parts.filter(Boolean).join('&&');
}

/** By convention, no build sets this tag: such a file is run by its name. */
export const isIgnored = (constraint: string): boolean => /^\((?:ignore|generate)\s*(?:\)|&&)/.test(constraint);

function isMet(tokens: string[], tags: (string | undefined)[]): boolean {
  let at = 0;
  function operand(): boolean {
    const token = tokens[at++];
    if (token === '!') return !operand();
    return token === '(' ? expression() : tags.includes(token);
  }
  function expression(): boolean {
    let [earlier, current] = [false, operand()];
    for (let operator = tokens[at++]; operator && operator !== ')'; operator = tokens[at++]) {
      const next = operand();
      [earlier, current] = operator === '&&' ? [earlier, current && next] : [earlier || current, next];
    }
    return earlier || current;
  }
  return expression();
}

const canBeMet = memoize((constraint: string): boolean => {
  const tokens: string[] = constraint.match(/[\w.]+|&&|\|\||[!()]/g) ?? [];
  const free = unique(tokens).filter((tag) => /^\w/.test(tag) && ![...SYSTEMS, ...PROCESSORS, 'unix'].includes(tag));
  if (free.length > MAX_FREE_TAGS || tokens.length > MAX_TOKENS) return true;
  const choices = free.reduce<string[][]>((sets, tag) => sets.flatMap((set) => [set, [...set, tag]]), [[]]);
  const processors = ['other', ...PROCESSORS.filter((one) => tokens.includes(one))];
  return SYSTEMS.some((system) => {
    const implied = [system, BASED_ON[system], UNIXES.includes(system) ? 'unix' : undefined];
    return processors.some((processor) => choices.some((tags) => isMet(tokens, [...implied, processor, ...tags])));
  });
});

/** Whether some build holds both a file and one that it may use. */
export function areBuiltTogether(user: string, used: string): boolean {
  if (isIgnored(used)) return isIgnored(user);
  return !user || !used || canBeMet(`${user}&&${used}`);
}
