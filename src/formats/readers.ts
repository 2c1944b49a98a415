import type { Source } from '../base/source.ts';
import { briefs } from './brief-folder/reader.ts';
import { freeform } from './freeform/reader.ts';
import { gsd } from './gsd/reader.ts';
import type { Manifest } from './manifest.ts';
import type { Reader } from './prose/sections.ts';
import { speckit } from './speckit/reader.ts';
import { superpowers } from './superpowers/reader.ts';

/** The first that recognises a plan reads it. */
const READERS: Reader[] = [gsd, briefs, speckit, superpowers, freeform];

export function readForeign(sources: Source[], folder: boolean, from: string | undefined): Manifest {
  const reader = READERS.find((one) => (from ? one.format === from : one.recognises(sources, folder))) ?? freeform;
  const manifest = reader.read(sources);
  if (!manifest.agents.length && !manifest.finished) {
    const help =
      'Give each agent a heading or a table row, such as `## Agent: api`, with its files under `Owns:`. `--from` names the format if it was guessed wrongly.';
    manifest.problems.push({
      message: 'No agents were found in this document, so nothing was checked.',
      help,
      at: manifest.at,
    });
  }
  return manifest;
}
