import type { Format } from '../format.ts';
export const speckit: Format = {
  name: 'speckit',
  aliases: ['spec-kit'],
  title: 'spec-kit task list',
  traits: {},
  delay: (id) => `take \`[P]\` off ${id}`,
  plansIn: (names) => ({ names: names.filter((name) => name === 'tasks.md'), together: false }),
  containers: ['specs'],
  reader: async () => (await import('./reader.ts')).reader,
};
