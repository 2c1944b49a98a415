import { createHash } from 'node:crypto';
import { child } from '../base/paths.ts';
import { definitionNames } from '../plan/definition-names.ts';
import { DISPATCHER_BRIEF } from '../plan/frozen.ts';
import type { Plan } from '../plan/plan.ts';
import { BRIEF_MARK } from '../plan/plan-files.ts';
import { agentBrief } from './agent-brief.ts';
import { defineAgent, definitionsFor, PLAIN_TARGET } from './definitions.ts';
import { dispatcherBrief } from './dispatcher-brief.ts';
import type { BriefSetting } from './setting.ts';

export interface Brief {
  /** The file's name. */
  name: string;
  /** Undefined for the dispatcher's. */
  agent?: string;
  content: string;
}

const digest = (text: string): string =>
  createHash('sha256').update(text.replaceAll('\r\n', '\n').trim()).digest('hex').slice(0, 12);

const SEAL = new RegExp(`^(?:<!--|#|//) ${BRIEF_MARK} \\(([0-9a-f]{12})\\)(?: -->)?\\s*$`, 'm');

/** Ends a file with a mark by which it is known as ours, and as unedited. */
export function sealed(name: string, body: string): string {
  const mark = `${BRIEF_MARK} (${digest(body)})`;
  const comment = name.endsWith('.toml') ? '#' : name.endsWith('.js') ? '//' : undefined;
  return `${body}\n\n${comment ? `${comment} ${mark}` : `<!-- ${mark} -->`}\n`;
}

/** Whether a file is ours as we wrote it, ours with someone's changes, or not ours. */
export function provenance(content: string): 'compiled' | 'edited' | 'foreign' {
  const lastLine = content.trimEnd().lastIndexOf('\n');
  const seal = SEAL.exec(content.slice(lastLine + 1))?.[1];
  if (seal) return seal === digest(content.slice(0, lastLine)) ? 'compiled' : 'edited';
  return SEAL.test(content) ? 'edited' : 'foreign';
}

/** A brief for each agent, and the dispatcher's. The same plan gives the same bytes. */
export function compile(plan: Plan, setting: BriefSetting = { target: PLAIN_TARGET }): Brief[] {
  const { extension } = definitionsFor(setting.target);
  const definitions = definitionNames(plan.agents.map(({ id }) => id));
  const fileOf = (id: string): string => `${id}.${extension}`;
  const { outDir } = setting;
  const written =
    outDir === undefined
      ? []
      : [...plan.agents.map(({ id }) => fileOf(id)), DISPATCHER_BRIEF].map((name) => child(outDir, name));
  // Briefs of an earlier compile come and go, and must not change this one's bytes.
  const planFiles = [...new Set([...plan.planFiles, ...written])]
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
    content: defineAgent(
      agentBrief(agent, plan, setting, planFiles),
      agent,
      definitions.get(agent.id) ?? agent.id,
      setting,
    ),
  }));
  return [...briefs, { name: DISPATCHER_BRIEF, content: dispatcherBrief(plan, setting) }].map((brief) => ({
    ...brief,
    content: sealed(brief.name, brief.content),
  }));
}
