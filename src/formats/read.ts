import { ToolError } from '../base/errors.ts';
import { LIMITS, megabytes } from '../base/limits.ts';
import { createSource, placeIn, type Source } from '../base/source.ts';
import { emptyManifest, type Manifest } from './manifest.ts';
import { isManifestName, NATIVE_TRAITS, type NativeSpelling, spellingByName } from './native/format.ts';
import { readNative } from './native/read.ts';
import { FORMATS, formatNamed } from './registry.ts';

/** A file as it was saved. */
export interface Document {
  /** The name that findings give; relative to the repository's root if it lies inside. */
  file: string;
  content: string | Uint8Array;
}

export interface ReadOptions {
  /** Overrides the guess at the format. */
  from?: string;
  /** The documents are the contents of a folder, not one file. */
  folder?: boolean;
}

function refused(source: Source, message: string, help: string, offset = 0): Manifest {
  return {
    ...emptyManifest({ name: 'unknown', traits: NATIVE_TRAITS }, [source]),
    problems: [{ message, help, at: placeIn(source, offset) }],
  };
}

function spellingOf({ file, text }: Source): NativeSpelling {
  const named = spellingByName(file);
  if (named) return named;
  if (/^\s*\{/.test(text)) return 'json';
  return /^agents\s*:/im.test(text) && !/^#+\s*agent\s*:/im.test(text) ? 'yaml' : 'markdown';
}

/** The text of a document, or the reason why it is not read. */
function decode({ file, content }: Document): Source | Manifest {
  const bytes = typeof content === 'string' ? Buffer.byteLength(content) : content.length;
  const markdown = spellingOf({ file, text: Buffer.from(content.slice(0, 4096)).toString() }) === 'markdown';
  const most = markdown ? LIMITS.markdownBytes : LIMITS.dataBytes;
  if (bytes > most)
    return refused(
      { file, text: '' },
      `The file is larger than ${megabytes(most)}.`,
      'Split the plan, or link to long material instead of including it.',
    );
  const source = createSource(file, Buffer.from(content).toString());
  const damaged = source.text.search(/[\ufffd\0]/);
  const wellFormed =
    typeof content === 'string'
      ? !content.includes('\0')
      : process.getBuiltinModule('node:buffer').isUtf8(content) && !content.includes(0);
  return wellFormed ? source : refused(source, 'The file is not UTF-8 text.', 'Save it as UTF-8.', damaged);
}

/** Reads any supported plan into the one model. What is wrong with it is in `problems`. */
export async function readManifest(
  documents: Document | Document[],
  { from, folder = false }: ReadOptions = {},
): Promise<Manifest> {
  const sources: Source[] = [];
  for (const document of [documents].flat()) {
    const decoded = decode(document);
    if ('problems' in decoded) return decoded;
    sources.push(decoded);
  }
  const manifest = await readSources(sources, from, folder || sources.length > 1);
  const excess = manifest.agents[LIMITS.agents];
  if (!excess) return manifest;
  return refused(
    excess.id.at.source,
    `There are more than ${LIMITS.agents} agents.`,
    'Split the plan.',
    excess.id.at.start,
  );
}

const AGENT_HEADING = /^ {0,3}#+\s*\**agent\**\s*:\s*\S+\s*$/im;

/** Whether our agent headings stand only in fences and comments, which a plan in another format may well have. */
async function headsOnlySamples(text: string): Promise<boolean> {
  if (!/```|~~~|<!--/.test(text.slice(0, text.search(AGENT_HEADING)))) return false;
  const { lines } = (await import('../base/markdown/read.ts')).readMarkdown(text);
  return !lines.some((line) => line.kind === 'heading' && AGENT_HEADING.test(line.text));
}

async function readForeign(sources: Source[], folder: boolean, from: string | undefined): Promise<Manifest> {
  const named = from === undefined ? undefined : formatNamed(from);
  for (const format of named ? [named] : FORMATS) {
    const reader = await format.reader?.();
    if (!reader || !(named || reader.recognises(sources, folder))) continue;
    const manifest = reader.read(sources, emptyManifest(format, sources));
    if (manifest.agents.length || manifest.finished) return manifest;
    const help =
      'Give each agent a heading or a table row, such as `## Agent: api`, with its files under `Owns:`. `--from` names the format if it was guessed wrongly.';
    const message = 'No agents were found in this document, so nothing was checked.';
    return { ...manifest, problems: [...manifest.problems, { message, help, at: manifest.at }] };
  }
  throw new ToolError(`no format reads ${sources[0]?.file}.`);
}

async function readSources(sources: Source[], from: string | undefined, folder: boolean): Promise<Manifest> {
  const first = sources[0] as Source;
  const spelling = from === 'markdown' || from === 'yaml' || from === 'json' ? from : spellingOf(first);
  const looksOwn =
    AGENT_HEADING.test(first.text) &&
    (isManifestName(first.file) || /^\s*[-*+] +(?:owns|shares|reads|op):/m.test(first.text));
  const isSample = spelling === 'markdown' && looksOwn && (await headsOnlySamples(first.text));
  if (from === spelling || (!from && !folder && (spelling !== 'markdown' || (looksOwn && !isSample))))
    return readNative(first, spelling);
  if (!from && !folder && isManifestName(first.file) && /^\s*"?agents"?\s*:/m.test(first.text)) {
    const pasted = await readNative(first, spelling);
    if (pasted.agents.length) return pasted;
  }
  const manifest = await readForeign(sources, folder, from);
  if (isSample && !from && !folder) return manifest.agents.length > 1 ? manifest : readNative(first, spelling);
  // A file that is named as ours, and that no other reader makes much of, gets our own reader's messages.
  const vague =
    formatNamed(manifest.format)?.fallback &&
    !folder &&
    (!manifest.agents.length || /^#+\s*\**agent\**\s*:/im.test(first.text));
  return !from && vague && isManifestName(first.file) ? readNative(first, spelling) : manifest;
}
