// Results are data: a kind and fields. A table gives each kind its wording, and the types of its fields with that.

type Table<Context, Words> = Record<string, (fields: never, context: Context) => Words>;
type FieldsOf<Word> = Word extends (fields: infer Fields, ...rest: never[]) => unknown ? Fields : never;

/** Every result that a table can word. */
export type KindsOf<Wordings> = { [Kind in keyof Wordings]: { kind: Kind } & FieldsOf<Wordings[Kind]> }[keyof Wordings];

export function wordWith<Context, Words>(
  table: Table<Context, Words>,
  result: { kind: string },
  context: Context,
): Words {
  return (table[result.kind] as (fields: unknown, context: Context) => Words)(result, context);
}
