import { child } from '../paths.ts';
import { type Glob, spellGlob } from './glob.ts';

/** Git pathspecs that match what a pattern matches. Git reads brackets as classes, and `dir/**` without `dir`. */
export function pathspecs(glob: Glob, exclude = false): string[] {
  const magic = (kind: string): string => `:(${[exclude && 'exclude', kind, glob.nocase && 'icase'].filter(Boolean)})`;
  if (glob.rest === '' || glob.rest === '**') {
    const plain = !exclude && /^[\w.][\w./ -]*$/.test(glob.base);
    return [plain ? glob.base : glob.base ? magic('literal') + glob.base : `${magic('glob')}**`];
  }
  const escaped = spellGlob({ base: glob.base, rest: glob.rest }).replace(/[[\]]/g, '\\$&');
  const own = escaped.endsWith('/**') ? [escaped.slice(0, -3)] : [];
  return [...own, escaped].map((pattern) => magic('glob') + child('', pattern));
}
