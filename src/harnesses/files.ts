interface HarnessFiles {
  /** The files that can switch its hooks off. `install` writes the first. */
  settings: readonly string[];
  /** Where it looks for subagent definitions, and for our skill. */
  agents?: string;
  skill?: string;
}

/** What each harness keeps in a repository. */
export const HARNESS_FILES = {
  claude: {
    settings: ['.claude/settings.json', '.claude/settings.local.json'],
    agents: '.claude/agents',
    skill: '.claude/skills/lint-briefs/SKILL.md',
  },
  codex: {
    settings: ['.codex/hooks.json', '.codex/config.toml'],
    agents: '.codex/agents',
    skill: '.agents/skills/lint-briefs/SKILL.md',
  },
  cursor: { settings: ['.cursor/hooks.json'] },
  gemini: { settings: ['.gemini/settings.json'] },
} as const satisfies Record<string, HarnessFiles>;

export const everyHarness: readonly HarnessFiles[] = Object.values(HARNESS_FILES);
