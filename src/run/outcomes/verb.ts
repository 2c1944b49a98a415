import { code } from '../../base/quote.ts';
/** Spells a verb of `run` as its reader can type it. */
export type Verb = (words: string) => string;

export const verbsOf =
  (command: string): Verb =>
  (words) =>
    code(`${command} run ${words}`);

/** The fields that most results have. */
export type Of<Fields = unknown> = { agent: string } & Fields;
export type OfPaths<Fields = unknown> = Of<{ paths: string[] } & Fields>;
