import { expect, test } from 'vitest';
import { Repo, ROOT } from '../support/repo.js';

test('seeded races: calm ones report nothing, hostile ones every loss, and none names an innocent', () => {
  const { stdout, stderr } = new Repo().spawn(process.execPath, [`${ROOT}bench/races.mjs`, '8', '1', '--json']);
  const { calm, ...hostile } = JSON.parse(stdout);
  const faultless = { missed: 0, 'false alarms': 0, 'innocents named': 0 };
  expect(calm, stderr).toMatchObject({ ...faultless, losses: 0 });
  for (const totals of Object.values(hostile)) {
    expect(totals, stderr).toMatchObject(faultless);
    expect(totals.reported).toBeGreaterThan(20);
  }
});
