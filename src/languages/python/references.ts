/** A module as its importer spells it (`a.b`, `..a`), and the names taken from it, each from the one before. */
export interface Reference {
  module: string;
  names: string[];
}

/** One item of an import statement. */
export interface Import extends Reference {
  /** The name that it binds, or `*`. */
  local: string;
  /** What that name stands for: `import a.b` binds `a`. */
  bound: Reference;
}

export const submodule = (module: string, name: string): string =>
  module.endsWith('.') ? module + name : `${module}.${name}`;

export const extended = ({ module, names }: Reference, more: string[]): Reference => ({
  module,
  names: [...names, ...more],
});

/** `from <from> import <name> as <alias>`, in which only the name is required. */
export function importOf(from: string | undefined, name: string, alias?: string): Import {
  const taken = from ? { module: from, names: name === '*' ? [] : [name] } : { module: name, names: [] };
  const local = alias ?? (name.split('.')[0] as string);
  return { ...taken, local, bound: from || alias ? taken : { module: local, names: [] } };
}

/** A string such as `a.b.c` or `.a`. It does not say where the modules end and the names begin. */
export function referenceIn(dotted: string): Reference {
  const module = /^\.*[^.]*/.exec(dotted)?.[0] as string;
  return { module, names: dotted.slice(module.length).split('.').slice(1) };
}

/** The calls whose first argument names a module, or something in one. */
export const IMPORTERS = ['import_module', '__import__', 'importorskip', 'import_string', 'resolve_name', 'run_module'];
export const PATCHERS = ['patch', 'patch.dict', 'patch.multiple', 'setattr', 'delattr'];
/** The calls whose second argument names an attribute of the first. */
export const ACCESSORS = ['patch.object', 'getattr', 'setattr', 'delattr', 'spy'];
