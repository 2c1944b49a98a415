import type { LintBriefsConfig } from '../generated/config.ts';
import { validateConfig } from '../generated/validators.js';
import { type Config, DEFAULT_CONFIG } from './config.ts';
import { get, itemsOf, type Node, textOf, toPlain } from './data/node.ts';
import { parseData } from './data/parse.ts';
import { validate } from './data/validate.ts';
import { type Problem, ToolError } from './errors.ts';
import { nearest } from './nearest.ts';
import { locate, type Source } from './source.ts';

function checkValues(root: Node, ruleIds: readonly string[] | undefined, problems: Problem[]): void {
  const rules = get(root, 'rules');
  for (const { key } of rules?.kind === 'map' ? rules.entries : []) {
    if (!ruleIds || ruleIds.includes(key.value)) continue;
    const meant = nearest(key.value, ruleIds, 4);
    const help = meant ? `Did you mean \`${meant}\`?` : '`lint-briefs explain` lists the rules.';
    problems.push({ message: `There is no rule \`${key.value}\`.`, help, at: key.at });
  }
  for (const pattern of itemsOf(get(root, 'commands')).flatMap((row) => textOf(get(row, 'matching')) ?? [])) {
    try {
      new RegExp(pattern.value);
    } catch (error) {
      problems.push({ message: `${(error as Error).message}.`, help: 'Mend the expression.', at: pattern.at });
    }
  }
}

/** A faulty config stops the tool: a rule that silently kept its default would mislead. */
export async function readConfig(source: Source, ruleIds?: readonly string[]): Promise<Config> {
  const problems: Problem[] = [];
  const root = await parseData(source, source.file.endsWith('.json'), problems);
  const plain = (root ? toPlain(root, ['skip']) : {}) as LintBriefsConfig;
  if (root) {
    problems.push(...validate(root, plain, validateConfig));
    checkValues(root, ruleIds, problems);
  }
  if (problems.length) {
    const lines = problems.map(({ message, help, at }) => {
      const { file, line, column } = locate(at);
      return `${file}:${line}:${column}: ${message} ${help}`;
    });
    throw new ToolError(lines.join('\n'));
  }
  const rules = Object.entries(plain.rules ?? {}).map(([id, level]) => [id, level === 'warn' ? 'warning' : level]);
  return { ...DEFAULT_CONFIG, ...plain, rules: Object.fromEntries(rules) };
}
