import type { Version } from './entries.ts';
import { OUTSIDE, type Writer } from './writers.ts';
/** A file's bytes, or a symlink's target; null if there is no such file. */
export type Content = Buffer | null;

export const sameContent = (a: Content, b: Content): boolean => (a && b ? a.equals(b) : a === b);

/** A file's content at some time, and whose doing that was. */
export interface State extends Pick<Version, 'mode' | 'unkept' | 'owners' | 'unwatched'> {
  /** Null too if it was not kept. */
  content(): Content;
  writer: Writer;
  /** Its place in the log; -1 for what was there before the ledger. */
  position: number;
  at?: number;
}

export interface FileHistory {
  path: string;
  /** From the file as it was found to the present. */
  states: State[];
  /** The file at HEAD, if it was found with uncommitted changes. */
  committed?: State;
  reads: { by: string; position: number }[];
}

export const stateOf = (content: Content, writer = OUTSIDE): State => ({
  content: () => content,
  writer,
  position: -1,
});

/** Git stores a file with other line ends than it checks out. */
export const sameText = (a: Content, b: Content): boolean =>
  sameContent(a, b) ||
  a?.toString('latin1').replaceAll('\r\n', '\n') === b?.toString('latin1').replaceAll('\r\n', '\n');

export const exists = (state: State | undefined): boolean => !!state && (!!state.unkept || !!state.content());
export const firstContent = ({ states }: FileHistory): Content => states[0]?.content() ?? null;
export const lastContent = ({ states }: FileHistory): Content => states.at(-1)?.content() ?? null;

/** Content that was not kept cannot be shown to be the same. */
export const differ = (a: State | undefined, b: State | undefined): boolean =>
  !!(a?.unkept || b?.unkept) || !sameContent(a?.content() ?? null, b?.content() ?? null);
export const hasChanged = ({ states }: FileHistory): boolean => differ(states[0], states.at(-1));
