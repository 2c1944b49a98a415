import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { EVERY_RULE } from '../../src/generated/rules.ts';
import { RULES } from '../../src/rules/lint.ts';
import { fencesOf } from '../support/markdown.js';
import { errorsOf, Repo, ROOT, rulesOf } from '../support/repo.js';

function findingsOf(id, section) {
  const repo = Repo.shop();
  const fences = fencesOf(section);
  for (const { label, body } of fences.filter(({ language }) => language !== 'sh'))
    repo.write(label || 'dispatch.yaml', body);
  for (const { body } of fences.filter(({ language }) => language === 'sh'))
    expect(repo.sh(body)).toMatchObject({ status: 0 });
  if (!RULES.some((rule) => rule.id === id)) return repo.audit();
  return repo.findings('check', repo.has('briefs') ? 'briefs' : 'dispatch.yaml');
}

test('there is a page for each rule, and no other', () => {
  const pages = readdirSync(`${ROOT}rules`).filter((name) => name.endsWith('.md'));
  expect(pages.sort()).toEqual(EVERY_RULE.map(({ id }) => `${id}.md`).sort());
});

describe.each(EVERY_RULE)('$id', ({ id, severity, summary }) => {
  const page = readFileSync(`${ROOT}rules/${id}.md`, 'utf8');
  const [, reported, mended] = page.split(/^## (?:Reported|Mended)$/m);

  test('its page and the table of rules describe it', () => {
    expect(page.toLowerCase()).toContain(`${severity}. ${summary}`.toLowerCase());
    expect(readFileSync(`${ROOT}docs/rules.md`, 'utf8')).toContain(`(../rules/${id}.md) | ${severity} | ${summary} |`);
  });

  test('the first example is reported', () => {
    expect(findingsOf(id, reported)).toContainEqual(expect.objectContaining({ rule: id, severity }));
  });

  test('the mended one is not', () => {
    const findings = findingsOf(id, mended);
    expect(rulesOf(findings)).not.toContain(id);
    if (id !== 'missing-baseline') expect(errorsOf(findings)).toEqual([]);
  });
});

test('explain prints a page, and suggests a rule for a misspelt one', () => {
  const repo = new Repo();
  expect(repo.must('explain', 'lost-update').stdout).toBe(readFileSync(`${ROOT}rules/lost-update.md`, 'utf8'));
  expect(repo.cli('explain', 'write-overlaps')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean write-overlap?'),
  });
});
