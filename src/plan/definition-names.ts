import { isBuiltInType } from '../harnesses/registry.ts';
/** Names that a harness accepts for subagents, by agent id: lower case and hyphens, and unique. */
export function definitionNames(ids: readonly string[]): Map<string, string> {
  const names = new Map<string, string>();
  const taken = new Set(['dispatcher', ...ids]);
  for (const id of ids) {
    const slug =
      id
        .normalize('NFKD')
        .toLowerCase()
        .replace(/\p{M}/gu, '')
        .replace(/[^a-z\d]+/g, '-')
        .replace(/^-|-$/g, '') || 'agent';
    let name = slug;
    for (let n = 2; (name !== id && taken.has(name)) || isBuiltInType(name); n += 1) name = `${slug}-${n}`;
    taken.add(name);
    names.set(id, name);
  }
  return names;
}
