// The losses of one file that no later step has made good.
import { addTo } from '../base/collections.ts';

export interface Pending<Loss> {
  loss: Loss;
  /** It stands until these lines are back and those are gone again, or the file has this content or mode again. */
  missing: string[];
  unwanted: string[];
  content?: number;
  executable?: boolean;
}

/** What a step brought. `content` is the first state that had the same. */
interface Step {
  added: string[];
  removed: string[];
  content: number;
  executable: boolean;
}

/** Indexed by what would mend each loss, so that a step costs its own size and not that of the history. */
export class Docket<Loss> {
  /** With the number of lines that each still waits for. */
  private readonly open = new Map<Pending<Loss>, number>();
  private readonly byMissing = new Map<string, Pending<Loss>[]>();
  private readonly byUnwanted = new Map<string, Pending<Loss>[]>();
  private readonly byState = new Map<number | boolean | undefined, Pending<Loss>[]>();

  /** The latest first. */
  all(): Pending<Loss>[] {
    return [...this.open.keys()].reverse();
  }

  add(pending: Pending<Loss>[]): void {
    for (const one of pending) {
      this.open.set(one, one.missing.length + one.unwanted.length);
      for (const key of one.missing) addTo(this.byMissing, key, one);
      for (const key of one.unwanted) addTo(this.byUnwanted, key, one);
      addTo(this.byState, one.content ?? one.executable, one);
    }
  }

  strike(pending: Pending<Loss>[]): void {
    for (const one of pending) this.open.delete(one);
  }

  mend({ added, removed, content, executable }: Step): void {
    const take = <Key>(index: Map<Key, Pending<Loss>[]>, key: Key): Pending<Loss>[] => {
      const waiting = index.get(key);
      if (waiting) index.delete(key);
      return waiting ?? [];
    };
    const answered = [
      ...added.flatMap((key) => take(this.byMissing, key)),
      ...removed.flatMap((key) => take(this.byUnwanted, key)),
    ];
    for (const one of answered) {
      const left = (this.open.get(one) ?? 0) - 1;
      if (left > 0) this.open.set(one, left);
      else this.open.delete(one);
    }
    this.strike([...take(this.byState, content), ...take(this.byState, executable)]);
  }
}
