// What a file declares: https://doc.rust-lang.org/reference/names.html

/** Modules and types can start a path; `item` is a type or a value at the end of one. A derive is an `attribute`. */
export type Namespace = 'prefix' | 'item' | 'macro' | 'attribute';

export const [PRIVATE, IN_CRATE, PUBLIC] = [0, 1, 2];

/** A module, or a block that declares something. */
export interface Scope {
  file: string;
  /** The inline modules that lead to it from the top of its file, as the directories that they stand for. */
  dirs: string[];
  isBlock: boolean;
  /** Undefined at the top of a file. */
  outer?: Scope;
  names: Map<string, (Item | Import)[]>;
  globs: Import[];
  /** Kept here once it is known, so that it is freed with the scope. */
  lineage?: Scope[];
}

export interface Item {
  kind: 'module' | 'crate' | 'type' | 'value' | 'macro' | 'attribute';
  name: string;
  scope: Scope;
  visibility: number;
  offset: number;
  attributes: Attributes;
  /** It stands in the arguments of a macro. */
  isWrapped: boolean;
  /** Of an inline module. */
  body?: Scope;
  /** Of an enum. */
  variants?: string[];
}

export interface Attributes {
  /** Every word in them, such as `macro_use`. */
  words: string[];
  /** The values of `path`; several, where `cfg_attr` chooses. */
  paths: string[];
}

/** A path as it is written. One that starts with `::` has an empty first segment. */
export interface Path {
  segments: string[];
  scope: Scope;
  offset: number;
}

/** One leaf of a `use` declaration. */
export interface Import extends Path {
  kind: 'import';
  visibility: number;
  /** The name that it binds, or `*`. */
  name: string;
}

export interface Outline {
  top: Scope;
  items: Item[];
  imports: Import[];
  /** As `Type.member`. */
  members: string[];
}

export const createScope = (file: string, dirs: string[], outer?: Scope, isBlock = false): Scope => ({
  file,
  dirs,
  isBlock,
  outer,
  names: new Map(),
  globs: [],
});

export function moduleAround(scope: Scope): Scope {
  let module = scope;
  while (module.isBlock && module.outer) module = module.outer;
  return module;
}

/** A file may be read more than once, so its modules are compared by place. */
export const isSameModule = (a: Scope, b: Scope): boolean =>
  a.file === b.file && a.dirs.length === b.dirs.length && a.dirs.every((dir, n) => dir === b.dirs[n]);

/** The file of `mod r#type;` is `type.rs`. */
export const stemOf = (name: string): string => name.replace('r#', '');
