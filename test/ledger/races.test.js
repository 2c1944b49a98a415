import { expect, test } from 'vitest';
import { Repo, ROOT } from '../support/repo.js';

test('seeded races: calm ones report nothing, hostile ones every loss, and none names an innocent', () => {
  const { stdout, stderr } = new Repo().spawn(process.execPath, [`${ROOT}bench/races.mjs`, '8', '1', '--json']);
  const modes = Object.entries(JSON.parse(stdout));
  const faultless = { missed: 0, 'false alarms': 0, 'innocents named': 0 };
  expect(modes).toHaveLength(5);
  for (const [mode, totals] of modes) {
    expect(totals, stderr).toMatchObject(faultless);
    if (mode.startsWith('calm')) expect(totals.losses).toBe(0);
    else expect(totals.reported).toBeGreaterThan(20);
  }
});
