import { createHash } from 'node:crypto';
import { child } from '../base/paths.ts';
import { definitionNames } from '../plan/definition-names.ts';
import { DISPATCHER_BRIEF } from '../plan/frozen.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import { BRIEF_MARK } from '../plan/plan-files.ts';
import { type AgentOutline, agentBrief, outlineAgent } from './agent-brief.ts';
import { defineAgent, definitionsFor, PLAIN_TARGET } from './definitions.ts';
import { type DispatcherOutline, dispatcherBrief, outlineDispatcher } from './dispatcher-brief.ts';
import { nothingYet } from './earlier-work.ts';
import { listed } from './markdown.ts';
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

/** What the briefs take from the manifest. The agents are in the plan's order. */
export interface Outlines {
  agents: AgentOutline[];
  dispatcher: DispatcherOutline;
}

const fileOf = (id: string, { target }: BriefSetting): string => `${id}.${definitionsFor(target).extension}`;

export function outline(plan: Plan, setting: BriefSetting): Outlines {
  const { outDir } = setting;
  const written =
    outDir === undefined
      ? []
      : [...plan.agents.map(({ id }) => fileOf(id, setting)), DISPATCHER_BRIEF].map((name) => child(outDir, name));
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
  return {
    agents: plan.agents.map((agent) => outlineAgent(agent, plan, setting, planFiles)),
    dispatcher: outlineDispatcher(plan, setting),
  };
}

/** A brief for each agent, and the dispatcher's. The same plan gives the same bytes. */
export const compile = (plan: Plan, setting: BriefSetting = { target: PLAIN_TARGET }): Brief[] =>
  fillIn(outline(plan, setting), plan, setting);

/** The briefs that outlines give with the claims of their own plan. */
export function fillIn(outlines: Outlines, plan: Plan, setting: BriefSetting): Brief[] {
  const definitions = definitionNames(plan.agents.map(({ id }) => id));
  const briefs = outlines.agents.map((one): Brief => {
    const agent = plan.byId.get(one.id) as PlannedAgent;
    // A definition points to the present brief in its opening.
    const awaited = setting.target === PLAIN_TARGET && !!plan.order.waveOf[agent.index];
    const text = agentBrief(one, { writes: agent.writes.map(listed), stillOwns: () => true }, nothingYet(awaited));
    return {
      name: fileOf(agent.id, setting),
      agent: agent.id,
      content: defineAgent(text, agent, definitions.get(agent.id) ?? agent.id, setting),
    };
  });
  const lead: Brief = { name: DISPATCHER_BRIEF, content: dispatcherBrief(outlines.dispatcher, plan.agents) };
  return [...briefs, lead].map((brief) => ({ ...brief, content: sealed(brief.name, brief.content) }));
}
