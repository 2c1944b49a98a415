import { memoize } from '../../base/collections.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { type Classpath, openClasspath } from './classpath.ts';
import { type Member, membersIn } from './members.ts';
import type { JavaType } from './outline.ts';
import { openResolver, type Resolver } from './resolver.ts';

/** The Java files of a repository. Each answer is worked out when it is first needed. */
export interface Project extends Classpath, Resolver {
  sources: Sources;
  members(file: string): Member[];
  /** The members of a name that a type itself declares: several where a method is overloaded. */
  membersCalled(type: JavaType, name: string): Member[];
}

export function openProject(sources: Sources): Project {
  const classpath = openClasspath(sources);
  const members = memoize((file: string) => membersIn(classpath.outline(file), sources));
  const byName = memoize((file: string) => Map.groupBy(members(file), ({ owner, name }) => `${owner.name}.${name}`));
  return {
    ...classpath,
    ...openResolver(classpath),
    sources,
    members,
    membersCalled: (type, name) => byName(type.file).get(`${type.name}.${name}`) ?? [],
  };
}
