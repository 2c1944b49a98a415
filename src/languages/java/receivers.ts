// The type of the expression before a dot, as far as declarations tell it.

import type { Node } from '../tree-sitter/grammar.ts';
import { DOTTED_NAME, partsOf } from './code.ts';
import type { Identifier } from './identifiers.ts';
import type { Member } from './members.ts';
import { type JavaType, type Outline, typesAround } from './outline.ts';
import type { Project } from './project.ts';

/** The types in the repository that it may have: none for a library's type. Undefined if only a compiler can tell. */
export type Typing = JavaType[] | undefined;

/** A parsed excerpt of a file. */
export interface Parsed {
  outline: Outline;
  offsetInFile(offset: number): number;
  identifiers: Map<number, Identifier>;
}

const LEADING_NAME = new RegExp(`^${DOTTED_NAME}`);
const LIBRARY_CLASS = /^(?:[a-z]\w*\.)*[A-Z][A-Z\d_]*[a-z]\w*$/;
/** By convention: `T`, `T2`, `SELF`, `BuilderT`. */
const TYPE_VARIABLE = /^(?:[A-Z\d_]+|\w+T)$/;
const LONGEST_CHAIN = 50;

/** The members of a name that a type has: its own first, then the inherited ones. */
const membersOf = (project: Project, type: JavaType, name: string, isMethod: boolean): Member[] =>
  project.lineage(type).flatMap((one) => project.membersCalled(one, name).filter((m) => m.isMethod === isMethod));

/** What a name without a qualifier may mean: members of the nearest class that has any, or else imported ones. */
export function membersInScope(
  project: Project,
  outline: Outline,
  { name, offset, isMethod }: Pick<Member, 'name' | 'offset' | 'isMethod'>,
): Member[] {
  for (const type of typesAround(outline, offset)) {
    const members = membersOf(project, type, name, isMethod);
    if (members.length) return members;
  }
  return project.importedFrom(outline, name).flatMap((type) => membersOf(project, type, name, isMethod));
}

function typeWritten(project: Project, outline: Outline, written: string, offset: number): Typing {
  const name = LEADING_NAME.exec(written)?.[0];
  if (!name || name === 'var') return undefined;
  const { types, member } = project.resolve(outline, partsOf(name), offset);
  if (types.length && !member) return types.slice(-1);
  return TYPE_VARIABLE.test(name) ? undefined : [];
}

function typeOfMembers(project: Project, members: Member[]): Typing {
  const typings = members.map(({ owner, type, offset }) =>
    typeWritten(project, project.outline(owner.file), type, offset),
  );
  return typings.length && typings.every(Boolean) ? typings.flatMap((typing) => typing ?? []) : undefined;
}

export function typeOf(project: Project, parsed: Parsed, node: Node | null | undefined, depth = 0): Typing {
  if (!node || depth > LONGEST_CHAIN) return undefined;
  const { outline, identifiers } = parsed;
  const offset = parsed.offsetInFile(node.startIndex);
  const inner = (child: Node | null | undefined): Typing => typeOf(project, parsed, child, depth + 1);

  function ofVariable({ parent, type }: Identifier): Typing {
    if (type === 'type_identifier' || !parent) return undefined;
    if (parent.type === 'enum_constant') return typesAround(outline, offset).slice(0, 1);
    const holder = (parent.type === 'variable_declarator' ? parent.parent : parent)?.node;
    const written = holder?.childForFieldName('type') ?? holder?.childForFieldName('right');
    if (written?.text !== 'var') return inner(written);
    return parent.type === 'enhanced_for_statement' ? undefined : inner(parent.node.childForFieldName('value'));
  }

  function ofMember(object: Node | null, name: string, isMethod: boolean): Typing {
    const members = object
      ? inner(object)?.flatMap((type) => membersOf(project, type, name, isMethod))
      : membersInScope(project, outline, { name, offset, isMethod });
    return typeOfMembers(project, members ?? []);
  }

  /** A name that is no member may be a class. */
  function ofClass(name: string): Typing {
    const { types, member } = project.resolve(outline, partsOf(name), offset);
    if (types.length && !member) return types.slice(-1);
    return LIBRARY_CLASS.test(name) ? [] : undefined;
  }

  const child = (field: string): Node | null => node.childForFieldName(field);
  switch (node.type) {
    case 'this':
    case 'super':
      return typesAround(outline, offset).slice(0, 1);
    case 'identifier': {
      const declaration = identifiers.get(node.startIndex)?.declaration;
      return declaration ? ofVariable(declaration) : (ofMember(null, node.text, false) ?? ofClass(node.text));
    }
    case 'type_identifier':
      if (identifiers.get(node.startIndex)?.declaration) return undefined;
      return typeWritten(project, outline, node.text, offset);
    case 'scoped_identifier':
    case 'scoped_type_identifier':
      return typeWritten(project, outline, node.text, offset);
    case 'field_access':
      return ofMember(child('object'), child('field')?.text ?? '', false) ?? ofClass(node.text);
    case 'method_invocation':
      return ofMember(child('object'), child('name')?.text ?? '', true);
    case 'object_creation_expression':
    case 'cast_expression':
      return inner(child('type'));
    case 'parenthesized_expression':
    case 'generic_type':
    case 'array_type':
    case 'array_access':
      return inner(node.firstNamedChild);
    default:
      return node.type.endsWith('_literal') ? [] : undefined;
  }
}
