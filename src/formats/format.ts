import type { Source } from '../base/source.ts';
import type { Manifest } from './manifest.ts';
/** What a plan in some format can be held to. Rules and plans ask this, and never which format it is. */
export interface Traits {
  /** Its paths are typed as claims, and are taken as they stand. Otherwise they were found in prose, and may be partial. */
  exactClaims?: boolean;
  /** It has our keys, so its author can act on advice about them, and `--fix` can edit it. */
  ourKeys?: boolean;
  /** Its text is addressed to agents, so its commands and paths are meant. Other plans quote them for many reasons. */
  instructs?: boolean;
  /** Its text reaches agents as it is, with no compiled brief around it. */
  finishedBriefs?: boolean;
}

/** Turns the documents of a format into the one model. */
export interface Reader {
  recognises(sources: Source[], folder: boolean): boolean;
  read(sources: Source[], empty: Manifest): Manifest;
}

/** The files of a folder that are plans: all one plan, or one each. */
export interface FolderPlans {
  names: string[];
  together: boolean;
}

/** All that the rest of the code knows of a plan format. */
export interface Format {
  /** As `--from` takes it, and its other spellings. */
  name: string;
  aliases?: string[];
  /** What a person calls it. */
  title: string;
  traits: Traits;
  /** The key that holds an agent's files, and how to make an agent wait, if it has words of its own for those. */
  claimKey?: string;
  delay?(id: string): string;
  /** Its plans among the names in a folder that the user gave. */
  plansIn?(names: string[]): FolderPlans;
  /** The names of folders that hold folders of its plans. */
  containers?: string[];
  /** It is tried when nothing else fits, so it is no sign of what a document is. */
  fallback?: boolean;
  /** Loaded when needed. Our own formats have none: they are tried first, and strictly. */
  reader?(): Promise<Reader>;
}
