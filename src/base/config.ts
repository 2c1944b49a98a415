import type { CommandRow } from '../generated/config.ts';
import type { Severity } from './finding.ts';

export interface Config {
  rules: Record<string, Severity | 'off'>;
  tests: string[];
  hotFiles: string[];
  commands: CommandRow[];
  setup: string[];
}

export const DEFAULT_CONFIG: Config = { rules: {}, tests: [], hotFiles: [], commands: [], setup: [] };

export const CONFIG_FILES = ['json', 'yaml', 'yml'].map((extension) => `lint-briefs.config.${extension}`);
