// The package as a plugin. The build writes this to .claude-plugin/plugin.json.

import type { Hooks } from '../harness.ts';
import { pluginHookCommand } from '../install/hook-command.ts';
import { HOOK_TOOL } from '../resident.ts';
import { claude } from './harness.ts';

const NAME = 'lint-briefs';
const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const FIELDS =
  'hook_event_name session_id transcript_path cwd agent_id agent_type tool_name tool_input tool_use_id'.split(' ');

const resident = (fields: string[]): object => ({
  type: 'mcp_tool',
  server: `plugin:${NAME}:guard`,
  tool: HOOK_TOOL,
  input: Object.fromEntries(fields.map((field) => [field, `\${${field}}`])),
  timeout: 30,
});

const command = (forTools: boolean, timeout = 30): object => ({
  type: 'command',
  command: pluginHookCommand(`sh "${ROOT}/bin/${NAME}" guard --plugin`, forTools),
  timeout,
});

/** Only what a spawn returns matters, and a read's would be the whole file. */
function groupsFor(event: string, matcher: string): object[] {
  const tools = matcher.split('|');
  const spawns =
    event === 'PostToolUse' ? tools.filter((tool) => claude.vocabulary.tools?.spawn?.includes(tool.toLowerCase())) : [];
  const group = (names: string[], fields: string[]): object[] =>
    names.length ? [{ matcher: `^(?:${names.join('|')})$`, hooks: [resident(fields), command(true)] }] : [];
  return [
    ...group(
      tools.filter((tool) => !spawns.includes(tool)),
      FIELDS,
    ),
    ...group(spawns, [...FIELDS, 'tool_response']),
  ];
}

export function pluginManifest({ version, description, license }: Record<string, string>): object {
  const { events, starts, ends } = claude.hooks as Required<Hooks>;
  return {
    name: NAME,
    version,
    description,
    license,
    author: { name: NAME },
    skills: './skill',
    mcpServers: { guard: { command: 'node', args: [`${ROOT}/dist/${NAME}.cjs`, 'guard', '--serve'] } },
    // A session starts before its servers do, and ends after them.
    hooks: {
      ...Object.fromEntries(Object.entries(events).map(([event, matcher]) => [event, groupsFor(event, matcher)])),
      ...Object.fromEntries([...starts, ends.subagent].map((event) => [event, [{ hooks: [command(false)] }]])),
      [ends.session]: [{ hooks: [command(false, 3)] }],
    },
  };
}
