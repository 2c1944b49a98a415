export interface ShellFailure {
  command: string;
  /** How it ended, as a phrase that follows the command. */
  how: string;
  /** The end of its output, and the file that holds all of it. */
  tail: string;
  log: string;
}

export const describeOutput = ({ tail, log }: ShellFailure): string =>
  tail ? `Its output is in ${log}, and ends:\n${tail.replace(/^/gm, '    ')}` : 'It printed nothing.';
