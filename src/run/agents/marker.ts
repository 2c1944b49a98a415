// The marker by which the hook's shell tells an agent that is alone from one that has company, without starting Node.

import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { HAS_LED, statOf } from '../../repo/checkout.ts';
import { writeJsonFile } from '../../repo/json-file.ts';
import type { Attendee, Presence } from './presence.ts';

/** A stretch of time in which calls are recorded, because agents have company, or in which they are not. */
export interface Period {
  since: number;
  watched: boolean;
  /** The agent that is alone; in a watched period, the one that was until then. */
  solo?: { id: string; since: number };
}

/** The one agent that the hook may pass unseen, if there is one. A silent agent of the same process would pass with it. */
export function soloIn(presence: Presence): Attendee | undefined {
  const [first, second] = presence.live();
  const sharesProcess = (other: Attendee): boolean => other !== first && other.process?.pid === first?.process?.pid;
  return second || presence.present.some(sharesProcess) ? undefined : first;
}

function mark(presence: Presence, solo: Attendee | undefined): void {
  const { markerDir, dir } = presence;
  const [known, since] = [presence.period(), Date.now()];
  const watched = !solo && presence.present.length > 0;
  const period: Period = watched
    ? { since, watched, solo: known?.solo }
    : { since, watched, solo: solo && { id: solo.id, since } };
  if (known?.watched !== watched || (!watched && known.solo?.id !== solo?.id))
    writeJsonFile(`${dir}/period.json`, period);
  if (!presence.present.length) {
    rmSync(markerDir, { recursive: true, force: true });
    return;
  }
  const wanted = solo?.process
    ? ['', ...(solo.hasLed ? [HAS_LED] : [])].map((ending) => `${solo.process?.pid}${ending}`)
    : [];
  if (!statOf(markerDir)) mkdirSync(markerDir, { recursive: true });
  const names = readdirSync(markerDir);
  for (const name of names) if (!wanted.includes(name)) rmSync(`${markerDir}/${name}`, { force: true });
  for (const name of wanted.toReversed()) if (!names.includes(name)) writeFileSync(`${markerDir}/${name}`, '');
}

/** Brings the marker in line with who is there. With `keepWatching`, an agent that is alone is not let go yet. */
export function updateMarker(presence: Presence, keepWatching = false): void {
  const solo = keepWatching ? undefined : soloIn(presence);
  mark(presence, solo);
  if (!solo && presence.present.length) return;
  // A newcomer writes its own file before the marker. So either this sees it now, or its marker comes after ours.
  presence.refresh();
  const now = soloIn(presence);
  if (now?.id !== solo?.id || (!now && presence.present.length)) mark(presence, undefined);
}
