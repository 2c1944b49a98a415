import type { CompoundList, Statement, Word } from 'unbash';
import { expandWord, type Substitute } from './expand.ts';
import type { Arg, Shell } from './shell.ts';

export type ShellNode = Statement['command'] | Statement | CompoundList;

/** How a part of the syntax tree walks what is nested in it, within the limits of the whole analysis. */
export interface Walker {
  /** Records the effects of a node, and returns what it prints. */
  walk(node: ShellNode, shell: Shell, stdin: Arg[]): Arg[];
  substituteIn(shell: Shell): Substitute;
}

/** The arguments that a word becomes, once its substitutions have been walked. */
export const walkWord = (word: Word, shell: Shell, walker: Walker, quoted = false): Arg[] =>
  expandWord(word, shell, walker.substituteIn(shell), quoted);
