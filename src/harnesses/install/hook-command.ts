import { unique } from '../../base/collections.ts';
import { shellWord } from '../../base/quote.ts';
import { HAS_LED, MARKER_DIR, RESIDENT_DIR, RUN_DIR } from '../../repo/checkout.ts';
import type { HookLine } from '../harness.ts';
import { DEFAULT_DIALECT, harnessesWith } from '../registry.ts';
import { LAUNCHER } from './launcher.ts';
import { forPowerShell } from './powershell.ts';
/** Marks a hook as ours. It is the shell's do-nothing command, with our name. To cmd it makes the line a label. */
export const HOOK_MARK = ': lint-briefs guard;';

export const HOOK_SECONDS = 30;

/** What the guard looks after besides runs: any agents that have company, nothing, or also who may write at all. */
export type GuardMode = 'default' | 'runs-only' | 'one-writer';

/** In the git common directory, once the user has heard that the hook has nothing to start. */
const TOLD = 'lint-briefs-missing';
const MISSING =
  'This repository has a lint-briefs hook, but lint-briefs is not installed here, so parallel agents are not protected. Install it, and start a new session.';
const FAILED = 'The lint-briefs guard could not run, and a call passed unchecked.';

const warn = (text: string): string => `echo ${shellWord(JSON.stringify(DEFAULT_DIALECT.warn?.(text)))}`;

/** Sets `h` to the git directory and `r` to the root of the nearest checkout, or of one above it that has a run open. */
function findCheckouts(): string[] {
  const project = harnessesWith('projectVariable').reduceRight(
    (otherwise, { projectVariable }) => `\${${projectVariable}:-${otherwise}}`,
    '$PWD',
  );
  return [
    // A harness may put the variable's value there itself.
    `d="${project}"/. h=;`,
    'while case $d in */*) d=${d%/*};; *) false;; esac; do g=$d/.git;',
    'if [ -f "$g" ]; then read -r x g <"$g"; case $g in /*|?:*) ;; *) g=$d/$g;; esac; [ -f "$g/commondir" ] && g=$g/../..; fi;',
    `[ -e "$g/${RUN_DIR}" ] && h=$g r=$d && break; [ -z "$h" ] && [ -e "$g/HEAD" ] && h=$g r=$d; done;`,
  ];
}

/** The shell's test for a call that the guard has to see. An agent that is alone only leaves a sign of life. */
function isNeeded(mode: GuardMode, forTools: boolean): string {
  const [run, mine] = [`[ -e "$h/${RUN_DIR}" ]`, `"$h/${MARKER_DIR}/$PPID"`];
  if (mode === 'runs-only') return run;
  if (mode === 'one-writer' || !forTools) return 'true';
  return `{ ${run} || { [ -e "$h/${MARKER_DIR}" ] && ! { [ -e ${mine} ] && true 2>/dev/null >${mine}; }; }; }`;
}

const RESIDENT = `"$h/${RESIDENT_DIR}/$PPID"`;
// Left unread, the payload would give the harness a broken pipe. The shell's own `read` takes a byte at a time.
const PASS = 'command -v cat >/dev/null && exec cat >/dev/null; exit 0';
const LEAVE_TO_RESIDENT = `[ -f ${RESIDENT} ] && read -r x <${RESIDENT} && kill -0 "$x" 2>/dev/null && { ${PASS}; };`;

/** A subagent works on after its end if another hook sends it back, in the very process of a lead that seems alone. */
function passSubagents(guard: string): string {
  const fields = unique(
    harnessesWith('hooks').flatMap(({ vocabulary }) => vocabulary.fields?.subagent?.slice(0, 1) ?? []),
  );
  const search = `grep -F ${fields.map((name) => `-e ${shellWord(`"${name}":`)}`).join(' ')} 2>/dev/null`;
  return `[ -e "$h/${MARKER_DIR}/$PPID${HAS_LED}" ] && { x=$(${search}) && printf %s "$x" | ${guard}; exit 0; };`;
}

/**
 * The command that a harness runs at an event. It uses the shell's built-ins alone until it knows that the guard is
 * needed, holds no path of this machine, and never changes, since a harness may ask for trust anew when a hook does.
 */
export function hookCommand(mode: GuardMode, forTools: boolean): string {
  const guard = mode === 'default' ? 'guard' : `guard --${mode}`;
  const launch = `guard sh "$h/${LAUNCHER}"`;
  // A fresh clone has the hook and no launcher.
  const isFresh = mode === 'default' && forTools ? ` || ! { [ -e "$h/${LAUNCHER}" ] || [ -e "$h/${TOLD}" ]; }` : '';
  return [
    HOOK_MARK,
    forPowerShell(guard, {
      missing: MISSING,
      failed: FAILED,
      told: TOLD,
      onlyWith: mode === 'runs-only' ? RUN_DIR : undefined,
    }),
    // Some harnesses refuse a call whose hook fails, as it would with no Node to be found.
    `guard() { "$@" ${guard} && exit 0; ${warn(FAILED)}; ${PASS}; };`,
    ...findCheckouts(),
    ...(forTools ? [LEAVE_TO_RESIDENT] : []),
    `if [ -n "$h" ] && { ${isNeeded(mode, forTools)}${isFresh}; }; then`,
    `[ -f "$h/${LAUNCHER}" ] && ${launch};`,
    `for x in "$r/node_modules/.bin/lint-briefs" "$(command -v lint-briefs)"; do [ -x "$x" ] && guard "$x"; done;`,
    `[ -e "$h/${TOLD}" ] || { true 2>/dev/null >"$h/${TOLD}" && ${warn(MISSING)}; }; fi;`,
    ...(mode === 'default' && forTools ? [passSubagents(launch)] : []),
    PASS,
  ].join(' ');
}

/** For code that tells by itself when an agent is alone. */
export const hookLine = (mode: GuardMode): HookLine => ({
  command: hookCommand(mode, false),
  seconds: HOOK_SECONDS,
  runsOnly: mode === 'runs-only',
  runDir: RUN_DIR,
  markerDir: mode === 'default' ? MARKER_DIR : undefined,
});

/** The hook of a plugin, which knows where its `guard` lies. For a tool call it stands in while the resident guard is down. */
export const pluginHookCommand = (guard: string, forTools: boolean): string =>
  [
    HOOK_MARK,
    ...findCheckouts(),
    ...(forTools ? [LEAVE_TO_RESIDENT] : []),
    `[ -n "$h" ] && ${isNeeded('default', forTools)} && exec ${guard};`,
    ...(forTools ? [passSubagents(guard)] : []),
    PASS,
  ].join(' ');
