/** An edit, as a file tool or a patch states it. */
export interface Replacement {
  old: string;
  new: string;
  /** Every occurrence, and not just the first. */
  all?: boolean;
}
