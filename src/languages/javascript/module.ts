export interface Import {
  specifier: string;
  /** The exports that it takes by name. */
  names: string[];
  typeOnly: boolean;
  start: number;
  end: number;
}

/** An export: declared here, or passed on from another module, whole if there is no `name`. */
export interface Export {
  specifier?: string;
  name?: string;
  typeOnly: boolean;
}

/** What one file imports and exports. */
export interface Module {
  imports: Import[];
  exports: Map<string, Export>;
  /** The specifiers of `export * from`. */
  stars: string[];
  /** Why the file could not be read in full. */
  fault?: { reason: string; offset: number };
}

export const isScript = (path: string): boolean => /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(path);

/** A Vue or Svelte file with all but its script blocks blanked, so that offsets hold. Other files are unchanged. */
export function scriptOf(path: string, text: string): string {
  if (!/\.(?:vue|svelte)$/.test(path)) return text;
  const blank = (markup: string): string => markup.replace(/[^\n]/g, ' ');
  let script = '';
  for (const block of text.matchAll(
    /<!--[\s\S]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*(?<!\/)>)([\s\S]*?)<\/script\s*>/gi,
  )) {
    if (block[1]) script += `${blank(text.slice(script.length, block.index + block[1].length - 1))};${block[2]}`;
  }
  return script;
}
