import { unique } from '../../base/collections.ts';
import type { Reader } from '../tree-sitter/reader.ts';
import { linksTo } from './links.ts';
import { memberUseIn } from './member-uses.ts';
import type { Member } from './members.ts';
import { openProject } from './project.ts';
import { cases } from './test-cases.ts';

const nameOf = ({ owner, name }: Member): string => `${owner.name}.${name}`;

export const reader: Reader = {
  open(sources) {
    const project = openProject(sources);
    return {
      linksTo: (isTarget) => linksTo(project, isTarget),
      defines: (file) =>
        unique([
          ...project.outline(file).types.flatMap(({ name }) => name ?? []),
          ...project.members(file).map(nameOf),
        ]),
      memberUseIn: (user, file, name) =>
        memberUseIn(
          project,
          user,
          project.members(file).filter((member) => nameOf(member) === name),
        ),
    };
  },
  cases,
};
