// A file as a list of tokens, so that its existence, mode and last line end have writers just as its lines do.
import { type Blob, LINK_MODE } from '../../repo/blobs.ts';
import { isBinary } from '../lines.ts';

// No line holds a line end, so none of these can be taken for one.
const [MODE, WHOLE, LAST_END] = ['\nm', '\nw', '\n'];

export function tokensOf(file: Blob | null): string[] {
  if (!file) return [];
  const text = file.content.toString('latin1');
  if (file.mode === LINK_MODE || isBinary(file.content)) return [MODE + file.mode, WHOLE + text];
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.splice(-1, 1, ...(text ? [LAST_END] : []));
  return [MODE + file.mode, ...lines];
}

export const isLine = (token: string): boolean => token[0] !== '\n';

/** Undefined if the tokens are of states that make no file together, such as lines and no mode. */
export function blobOf(tokens: readonly string[]): Blob | null | undefined {
  if (!tokens.length) return null;
  const marks = tokens.filter((token) => !isLine(token));
  const [modes, wholes] = [MODE, WHOLE].map((mark) => marks.filter((token) => token.startsWith(mark)));
  const [mode, whole] = [modes?.[0]?.slice(MODE.length), wholes?.[0]?.slice(WHOLE.length)];
  if (!mode || modes?.length !== 1 || (whole === undefined ? mode === LINK_MODE : tokens.length > 2)) return undefined;
  const lines = tokens.filter(isLine);
  const text = whole ?? lines.join('\n') + (lines.length && marks.includes(LAST_END) ? '\n' : '');
  return { mode, content: Buffer.from(text, 'latin1') };
}

export const sameBlob = (a: Blob | null, b: Blob | null): boolean =>
  a && b ? a.mode === b.mode && a.content.equals(b.content) : a === b;
