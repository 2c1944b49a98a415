import type { ShellFailure } from '../../base/shell-failure.ts';
import type { Location } from '../../base/source.ts';
import type { MixedCommit } from '../../ledger/commits.ts';
import type { FileHistory } from '../../ledger/states.ts';
import type { FoundLoss } from '../../ledger/traces.ts';
import type { Ownership } from '../../ownership/ownership.ts';
import type { Member, RunState } from '../../plan/frozen.ts';
import type { GrepBack } from '../../plan/turns.ts';
import type { Repo } from '../../repo/repo.ts';
/** Changes that were made in a worktree, and that neither its branch nor its files have any longer. */
export interface Abandoned {
  commit: string;
  paths: string[];
  stashed?: boolean;
}

/** An agent's branch, read against its base. */
export interface Branch {
  agent: Member;
  changes: FileHistory[];
  merged: boolean;
  /** Files whose changes it handed in, and that are no longer on the branch. */
  dropped: string[];
  /** What it, or another, has reset or stashed away before that. */
  abandoned: Abandoned[];
}

/** All that the audit's rules go by. They do no I/O of their own. */
export interface Evidence {
  run: RunState;
  /** The retired too. */
  ownership: Ownership;
  /** The main checkout. */
  repo: Repo;
  /** Every file that changed there, merged work included. */
  histories: FileHistory[];
  losses: FoundLoss[];
  commits: MixedCommit[];
  /** Files that a pull, a merge or a rebase changed, and nothing else. */
  imported: Set<string>;
  /** Files of which the ledger has no copy. */
  unkept: { path: string; why: string }[];
  /** No report may quote this file. */
  isSecret(path: string): boolean;
  branches: Branch[];
  sweeps: { agent: Member; results: GrepBack[] }[];
  gitConfig: string[];
  /** Whether an agent is in no plan. */
  isUnplanned(agent: string | undefined): boolean;
  /** `paths` are the files of the repository that a gate's output names. */
  failedGates: { location: Location; failure: ShellFailure; paths: string[] }[];
}
