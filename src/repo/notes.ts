// What has been learned of files, kept between runs under the id of each one's git blob.

import { once } from '../base/collections.ts';
import { READER_VERSION } from '../generated/version.ts';
import { statOf } from './checkout.ts';
import { readJsonFile, writeJsonFile } from './json-file.ts';
import type { Notes } from './repo.ts';

/** Fewer facts than this are learned again sooner than they are written. */
const WORTH_SAVING = 100;
/** A file's change time may lag the clock by a tick. */
const CLOCK_SLACK_MS = 50;

interface Stored {
  version: string;
  /** For each topic, its keys and its facts, in step. Arrays load several times faster than an object. */
  topics: Record<string, [keys: string[], facts: unknown[]]>;
}

export interface Contents {
  root: string;
  /** When git was asked. */
  since: number;
  /** For each file a key of its content, which is empty unless it holds just what its blob holds. */
  keys(): ReadonlyMap<string, string>;
}

function load(file: string): Map<string, Map<string, unknown>> {
  const stored = readJsonFile<Stored>(file);
  const topics = new Map<string, Map<string, unknown>>();
  for (const [topic, [keys, facts]] of Object.entries(stored?.version === READER_VERSION ? stored.topics : {})) {
    const known = topics.getOrInsert(topic, new Map());
    for (let n = 0; n < keys.length; n += 1) known.set(keys[n] as string, facts[n]);
  }
  return topics;
}

/** Reads the file at once, which is while git lists the tree. */
export function openNotes(file: string, { root, since, keys }: Contents): Notes {
  const topics = load(file);
  const fresh = new Map<string, string>();

  function save(): void {
    const live = new Set(keys().values());
    // A file that changed after git looked at it was not read as its blob.
    for (const [path, key] of fresh)
      if (!(Number(statOf(`${root}/${path}`)?.ctimeMs) < since - CLOCK_SLACK_MS)) live.delete(key);
    const kept = topics.entries().map(([topic, facts]) => {
      const current = [...facts.keys()].filter((key) => live.has(key));
      return [topic, [current, current.map((key) => facts.get(key))]];
    });
    writeJsonFile(file, { version: READER_VERSION, topics: Object.fromEntries(kept) });
  }

  return {
    on<Fact>(topic: string, learn: (path: string) => Fact | undefined) {
      const known = once(() => topics.getOrInsert(topic, new Map()) as Map<string, Fact>);
      return (path: string): Fact | undefined => {
        const key = keys().get(path);
        const recalled = key && known().get(key);
        if (key && recalled !== undefined) return recalled as Fact;
        const fact = learn(path);
        if (key && fact !== undefined) {
          known().set(key, fact);
          fresh.set(path, key);
        }
        return fact;
      };
    },
    keep() {
      if (fresh.size < WORTH_SAVING) return;
      try {
        save();
      } catch {
        // Where git's folder is read-only, everything is learned again.
      }
      fresh.clear();
    },
  };
}
