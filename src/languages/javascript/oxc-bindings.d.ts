// oxc-parser exports its binding without types. Unlike the main entry, it converts only the parts that are read.
declare module 'oxc-parser/src-js/bindings' {
  import type { EcmaScriptModule, OxcError, ParserOptions } from 'oxc-parser';

  /** Each field can be read once. `program` is JSON, with the tree under `node`. */
  export function parseSync(
    filename: string,
    sourceText: string,
    options: ParserOptions,
  ): { module: EcmaScriptModule; errors: OxcError[]; program: string };
}
