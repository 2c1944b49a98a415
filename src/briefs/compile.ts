import { createHash } from 'node:crypto';
import { child } from '../base/paths.ts';
import type { Plan } from '../plan/plan.ts';
import { BRIEF_MARK } from '../plan/plan-files.ts';
import { agentBrief } from './agent-brief.ts';
import { WRAPPERS } from './definitions.ts';
import { dispatcherBrief } from './dispatcher-brief.ts';
import { type BriefSetting, definitionNames } from './setting.ts';

export interface Brief {
  /** The file's name. */
  name: string;
  /** Undefined for the dispatcher's. */
  agent?: string;
  content: string;
}

const digest = (text: string): string =>
  createHash('sha256').update(text.replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, 12);

const SEAL = new RegExp(`^(?:<!--|#) ${BRIEF_MARK} \\(([0-9a-f]{12})\\)(?: -->)?\\s*$`, 'm');

/** Ends a file with a mark by which it is known as ours, and as unedited. */
export function sealed(name: string, body: string): string {
  const mark = `${BRIEF_MARK} (${digest(body)})`;
  return `${body}\n\n${name.endsWith('.toml') ? `# ${mark}` : `<!-- ${mark} -->`}\n`;
}

/** Whether a file is ours as we wrote it, ours with someone's changes, or not ours. */
export function provenance(content: string): 'compiled' | 'edited' | 'foreign' {
  const lastLine = content.trimEnd().lastIndexOf('\n');
  const seal = SEAL.exec(content.slice(lastLine + 1))?.[1];
  if (seal) return seal === digest(content.slice(0, lastLine)) ? 'compiled' : 'edited';
  return SEAL.test(content) ? 'edited' : 'foreign';
}

/** A brief for each agent, and the dispatcher's. The same plan gives the same bytes. */
export function compile(plan: Plan, setting: BriefSetting = { target: 'markdown' }): Brief[] {
  const { extension, wrap } = WRAPPERS[setting.target];
  const definitions = definitionNames(plan.agents.map(({ id }) => id));
  const fileOf = (id: string): string => `${id}.${extension}`;
  const { outDir } = setting;
  const written =
    outDir === undefined
      ? []
      : [...plan.agents.map(({ id }) => fileOf(id)), 'dispatcher.md'].map((name) => child(outDir, name));
  // Briefs of an earlier compile come and go, and must not change this one's bytes.
  const paperwork = [...new Set([...plan.paperwork, ...written])]
    .filter(
      (path) =>
        written.includes(path) ||
        !outDir ||
        !path.startsWith(`${outDir}/`) ||
        plan.manifest.sources.some(({ file }) => file === path),
    )
    .sort();
  const briefs = plan.agents.map((agent) => ({
    name: fileOf(agent.id),
    agent: agent.id,
    content: wrap(agentBrief(agent, plan, setting, paperwork), agent, definitions.get(agent.id) ?? agent.id, setting),
  }));
  return [...briefs, { name: 'dispatcher.md', content: dispatcherBrief(plan, setting) }].map((brief) => ({
    ...brief,
    content: sealed(brief.name, brief.content),
  }));
}
