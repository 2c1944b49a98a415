import type { Source } from '../../core/source.ts';
import type { Manifest } from '../model.ts';
import { briefs } from './briefs.ts';
import { freeform } from './freeform.ts';
import { gsd } from './gsd.ts';
import type { Reader } from './reader.ts';
import { speckit } from './speckit.ts';
import { superpowers } from './superpowers.ts';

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
