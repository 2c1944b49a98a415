/** The number that a migration or decision record starts with, without leading zeros. A date is none. */
export function sequenceNumber(name: string): string | undefined {
  if (/^\d{4}-\d\d-\d\d\D/.test(name)) return undefined;
  return /^(?:v|adr[-_]?|rfc[-_]?)?0*(\d+(?:[._-]\d+)*)(?:[-_]+[^\d\s_-]|\.(?:sql|md)$)/i.exec(name)?.[1];
}

/** Whether a directory numbers its entries: by its name, or because each entry so far has a number of its own. */
export function isSequenceDir(dir: string, entries: readonly string[]): boolean {
  if (/(?:^|\/)(?:migrat\w+|adrs?|decisions?(?:-records)?|rfcs?|versions|drizzle|changesets|evolutions)$/i.test(dir))
    return true;
  const numbers = entries.flatMap((name) => sequenceNumber(name) ?? []);
  return numbers.length * 2 > entries.length && new Set(numbers).size === numbers.length;
}
