import { shellWord } from '../../base/quote.ts';
import type { Checkout } from '../../repo/checkout.ts';
import { writeAtomically } from '../../repo/write.ts';

/** Below the git common directory. */
export const LAUNCHER = 'lint-briefs/launch.sh';

/**
 * Records where this installation lies. Hooks start it through this file, so that the hooks themselves hold no path
 * of one machine, can be committed, and never change.
 */
export function writeLauncher({ commonDir }: Checkout, executable: string): void {
  const script = [
    '# Written by lint-briefs, for its hooks.',
    '# Node reads every extra certificate at start, and lint-briefs uses no network.',
    'unset NODE_EXTRA_CA_CERTS',
    `node=${shellWord(process.execPath)}`,
    '[ -x "$node" ] || node=node',
    `[ -f ${shellWord(executable)} ] && exec "$node" ${shellWord(executable)} "$@"`,
    '# With this file gone, the next hook looks for another installation, and says so if there is none.',
    '[ "$1" = guard ] && ! command -v lint-briefs >/dev/null && rm -f "$0" && exec cat >/dev/null',
    'exec lint-briefs "$@"',
  ];
  writeAtomically(`${commonDir}/${LAUNCHER}`, `${script.join('\n')}\n`);
}
