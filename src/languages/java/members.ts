import type { Node } from '../tree-sitter/grammar.ts';
import type { Sources } from '../tree-sitter/reader.ts';
import { codeOf } from './code.ts';
import { excerptAround } from './excerpt.ts';
import { type JavaType, type Outline, typesAround } from './outline.ts';

/** A method, a field, an enum's constant or a record's component. */
export interface Member {
  owner: JavaType;
  name: string;
  isMethod: boolean;
  isPrivate: boolean;
  /** Of the field, or of the method's result, as it is written. */
  type: string;
  parameters: string;
  offset: number;
}

const METHODS = ['method_declaration', 'annotation_type_element_declaration'];
const FIELDS = ['field_declaration', 'constant_declaration'];

/** The nodes that hold the names that a declaration introduces. */
function declaratorsOf(node: Node): Node[] {
  if (FIELDS.includes(node.type)) return node.childrenForFieldName('declarator');
  if (node.type !== 'record_declaration') return [node];
  const components = node.childForFieldName('parameters')?.namedChildren ?? [];
  return components.map((one) => (one.type === 'spread_parameter' && one.lastNamedChild) || one);
}

/** The members of the types that other files can name. */
export function membersIn(outline: Outline, { read, parse }: Sources): Member[] {
  const bodies = outline.types.flatMap(({ name, body }) => (name ? body.start : []));
  const { text, offsetInFile } = excerptAround(codeOf(read(outline.file)), outline, bodies);
  return parse(text, (root) =>
    root.descendantsOfType([...METHODS, ...FIELDS, 'enum_constant', 'record_declaration']).flatMap((node) =>
      declaratorsOf(node).flatMap((declarator): Member[] => {
        const name = declarator.childForFieldName('name');
        const offset = offsetInFile(name?.startIndex ?? 0);
        const [owner] = typesAround(outline, offset);
        if (!name?.text || !owner?.name) return [];
        const type = declarator.childForFieldName('type') ?? node.childForFieldName('type');
        const isComponent = node.type === 'record_declaration';
        const modifiers = !isComponent && node.firstChild?.type === 'modifiers' ? node.firstChild.text : '';
        return [
          {
            owner,
            name: name.text,
            isMethod: isComponent || METHODS.includes(node.type),
            isPrivate: /\bprivate\b/.test(modifiers),
            type: type?.text ?? owner.name,
            parameters: declarator.childForFieldName('parameters')?.text ?? '',
            offset,
          },
        ];
      }),
    ),
  );
}
