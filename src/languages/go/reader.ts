import type { Reader } from '../tree-sitter/reader.ts';
import { cases } from './cases.ts';
import { linksTo } from './links.ts';
import { openMembers } from './members.ts';
import { isUsable } from './outline.ts';
import { isGoFile, openPackages } from './packages.ts';
import { openUses } from './uses.ts';

export const reader: Reader = {
  open(sources) {
    const packages = openPackages(sources.repo);
    const uses = openUses(packages, sources.parse);
    const members = openMembers(packages, uses);
    const { fileAt } = packages;
    return {
      linksTo: (isTarget) => linksTo(sources, packages, uses, isTarget),
      defines: (path) => [...fileAt(path).declared().keys().filter(isUsable), ...members.declaredIn(fileAt(path))],
      memberUseIn: (user, path, name) => (isGoFile(user) ? members.useIn(fileAt(user), fileAt(path), name) : undefined),
    };
  },
  cases,
};
