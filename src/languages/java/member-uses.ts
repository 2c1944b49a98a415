import { unique } from '../../base/collections.ts';
import { wordSearch, wordsIn } from './code.ts';
import { excerptAround } from './excerpt.ts';
import { type Identifier, identifiersIn } from './identifiers.ts';
import type { Member } from './members.ts';
import { importsIn, type JavaFile, mentionsIn, readFile } from './mentions.ts';
import { type JavaType, typesAround } from './outline.ts';
import type { Project } from './project.ts';
import { membersInScope, type Parsed, type Typing, typeOf } from './receivers.ts';

/** Nodes in which an identifier is a label or part of a package's name. */
const NO_MEMBERS = new Set(['labeled_statement', 'break_statement', 'continue_statement', 'scoped_identifier']);

/** Lends `take` each occurrence of the names, with the syntax around it. */
function withOccurrences<Taken>(
  project: Project,
  { code, outline }: JavaFile,
  names: Set<string>,
  take: (occurrence: Identifier, parsed: Parsed) => Taken[],
): Taken[] {
  const starts = Array.from(wordSearch(names).findIn(code), ({ start }) => start);
  if (!starts.length) return [];
  const { text, offsetInFile } = excerptAround(code, outline, starts);
  return project.sources.parse(text, (root) => {
    const all = identifiersIn(root, [...wordsIn(text, () => true)]);
    const parsed = { outline, offsetInFile, identifiers: new Map(all.map((one) => [one.start, one])) };
    return all.flatMap((one) => (one.type === 'identifier' && names.has(one.name) ? take(one, parsed) : []));
  });
}

/** The members that an identifier may mean if it stands alone, as in `rate()` or `RATE + 1`. */
function meaningAlone(project: Project, parsed: Parsed, identifier: Identifier): Member[] {
  const { name, start, field, parent, declaration } = identifier;
  const isMethod = field === 'name' && parent?.type === 'method_invocation' && parent.node.startIndex === start;
  const isSelected = parent?.type === 'method_reference' && parent.node.startIndex !== start;
  const isVariable =
    !declaration &&
    !isSelected &&
    !['name', 'field', 'key'].includes(field ?? '') &&
    !NO_MEMBERS.has(parent?.type ?? '');
  const offset = parsed.offsetInFile(start);
  return isMethod || isVariable ? membersInScope(project, parsed.outline, { name, offset, isMethod }) : [];
}

/** The members of a target that a file uses without a qualifier, having imported or inherited them. */
export function bareMembers(project: Project, file: JavaFile, target: string): Member[] {
  const { outline } = file;
  const imported = outline.imports.flatMap((line) =>
    line.kind === 'static' ? project.resolveImport(outline, line).types : [],
  );
  if (![...imported, ...outline.types].flatMap(project.lineage).some((type) => type.file === target)) return [];
  const names = new Set(project.members(target).map(({ name }) => name));
  return withOccurrences(project, file, names, (one, parsed) => meaningAlone(project, parsed, one)).filter(
    ({ owner, isPrivate }) => owner.file === target && !isPrivate,
  );
}

/** The types in which an identifier selects or overrides a member of the given kind. */
function ownersOf(project: Project, parsed: Parsed, identifier: Identifier, isMethod: boolean): Typing {
  const { start, field, parent } = identifier;
  const isSelected = start !== parent?.node.startIndex;
  const receiver = (): Typing => typeOf(project, parsed, parent?.node.firstNamedChild);
  switch (parent?.type) {
    case 'method_invocation':
    case 'method_reference':
      if (isSelected) return isMethod ? receiver() : [];
      break;
    case 'field_access':
      if (isSelected) return isMethod ? [] : receiver();
      break;
    case 'method_declaration':
      return isMethod ? typesAround(parsed.outline, parsed.offsetInFile(start)).slice(0, 1) : [];
    case 'element_value_pair':
      if (field === 'key') return typeOf(project, parsed, parent.parent?.parent?.node.childForFieldName('name'));
      break;
  }
  const owners = meaningAlone(project, parsed, identifier).flatMap((one) =>
    one.isMethod === isMethod ? one.owner : [],
  );
  if (owners.length || isMethod || parent?.type !== 'switch_label') return owners;
  // `case RED` takes its enum from what is switched on.
  const block = parent.parent?.parent;
  return typeOf(project, parsed, block?.parent?.node.childForFieldName('condition'));
}

/** Whether a file names the type or a subtype, or spells a member that returns it or may hand it to a lambda. */
function canReach(project: Project, file: JavaFile, owner: JavaType): boolean {
  const mayBeClass = (name: string): boolean => /^[A-Z]/.test(name);
  const mentions = mentionsIn(project, file, wordsIn(file.code, mayBeClass));
  const named = [...importsIn(project, file, mayBeClass), ...mentions];
  const types = unique([...file.outline.types, ...named.flatMap((one) => one.types)]).flatMap(project.lineage);
  if (types.includes(owner)) return true;
  const typeName = wordSearch(new Set(owner.name?.split('.')));
  const yielding = unique(types.map((type) => type.file))
    .filter((path) => typeName.isIn(project.sources.read(path)))
    .flatMap(project.members)
    .filter(({ type, parameters, isPrivate }) => !isPrivate && typeName.isIn(type + parameters));
  return wordSearch(new Set(yielding.map(({ name }) => name))).isIn(file.code);
}

/** The offset of a use. `members` are the overloads of one name. */
export function memberUseIn(project: Project, user: string, members: Member[]): number | undefined {
  const usable = members.filter(({ isPrivate }) => !isPrivate);
  if (!usable[0]) return undefined;
  const { owner, name } = usable[0];
  const file = readFile(project, user);
  const hasMember = (type: JavaType): boolean => project.lineage(type).includes(owner);
  const imports = file.outline.imports.filter(({ kind, parts }) => kind === 'static' && parts.at(-1) === name);
  const imported = imports.find((line) => project.resolveImport(file.outline, line).types.slice(-1).some(hasMember));
  if (imported) return imported.start;

  const kinds = unique(usable.map(({ isMethod }) => isMethod));
  const uses = withOccurrences(project, file, new Set([name]), (one, parsed) =>
    kinds.map((isMethod) => ({
      owners: ownersOf(project, parsed, one, isMethod),
      offset: parsed.offsetInFile(one.start),
    })),
  );
  const sure = uses.find(({ owners }) => owners?.some(hasMember));
  if (sure) return sure.offset;
  const untyped = uses.find(({ owners }) => !owners);
  return untyped && canReach(project, file, owner) ? untyped.offset : undefined;
}
