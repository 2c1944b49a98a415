import type { Harness } from '../harness.ts';
import { pluginSource, trialSource } from './plugin.ts';

const HARMLESS = 'glob grep list webfetch websearch codesearch skill todowrite todoread question lsp'.split(' ');

/** It runs no hook commands. Our plugin hands its calls to the guard in the form of Claude Code's. */
export const opencode: Harness = {
  name: 'opencode',
  vocabulary: {
    tools: { harmless: HARMLESS },
    fields: {
      path: ['filePath'],
      old: ['oldString'],
      new: ['newString'],
      all: ['replaceAll'],
      command: ['patchText'],
      opening: ['opening_prompt'],
    },
  },
  dialects: [],
  settings: ['.opencode/plugins/lint-briefs.js'],
  extension: {
    write: (hook) => pluginSource(hook, HARMLESS),
    trial: trialSource,
    next: 'If OpenCode is running, restart it.',
  },
};
