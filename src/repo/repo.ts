/** What the command analyser needs of a checkout. The guard answers it from the disk, without listing the tree. */
export interface RepoView {
  /** Absolute, with forward slashes and no symlinks. */
  root: string;
  kind(path: string): 'file' | 'dir' | undefined;
  /** Every file below a directory, sorted. */
  filesUnder(dir: string): readonly string[];
  /** Undefined if the file is missing, unreadable or over the size limit. */
  read(path: string): string | undefined;
  /** Follows symlinks in a relative or absolute path. The result is relative if it lies in the repository. */
  real(path: string): string;
  ignored(path: string): boolean;
  /** What an alias of git's stands for. */
  gitAlias?(name: string): string | undefined;
}

/** A file that differs from HEAD: in the index, in the working tree or in both. */
export interface ChangedFile {
  path: string;
  tracked: boolean;
  staged: boolean;
  unstaged: boolean;
}

/** A lazy, read-only repository: all that plans, rules and briefs know of git and the file system. */
export interface Repo extends RepoView {
  /** Tracked files and untracked ones that are not ignored, less deleted ones, with submodules'. Sorted. */
  files: readonly string[];
  /** Faster than `kind`, where most answers are no. */
  isFile(path: string): boolean;
  /** The files that are symlinks. */
  links: readonly string[];
  submodules: readonly string[];
  /** The names directly inside a directory. */
  children(dir: string): readonly string[];
  /** The files that hold a literal text, at least its longest line. */
  search(text: string): Promise<string[]>;
  history: RepoHistory;
  notes: Notes;
}

/** Spares a later run some reading. Answers are the same with or without it. What is noted must be plain data. */
export interface Notes {
  /** `learn` may depend only on a file's text. It gives undefined for what must be learned again each time. */
  ofFile<Fact>(topic: string, learn: (path: string) => Fact | undefined): (path: string) => Fact | undefined;
  /** `learn` may depend only on the question, the names of all files, and the text of those that are not moot. */
  ofTree<Answer>(question: unknown, learn: () => Promise<Answer>, isMoot: (path: string) => boolean): Promise<Answer>;
  /** Stores what has been learned so far. */
  keep(): void;
}

export const NO_NOTES: Notes = { ofFile: (_, learn) => learn, ofTree: (_, learn) => learn(), keep: () => {} };

export interface RepoHistory {
  /** Files that differ from HEAD, untracked ones too. */
  uncommitted(): string[];
  /** How many commits of HEAD a revision lacks; undefined if it names no commit. */
  commitsMissingFrom(revision: string): number | undefined;
  /** Linked worktrees that lie inside the repository. */
  nestedWorktrees(): string[];
  /** Ignored environment files that `.worktreeinclude` would not copy. */
  envFilesLeftBehind(): string[];
  /** The text of the pre-commit hook that git would run. */
  commitHook(): string;
}
