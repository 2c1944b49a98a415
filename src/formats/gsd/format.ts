import type { Format } from '../format.ts';
export const gsd: Format = {
  name: 'gsd',
  title: 'GSD phase',
  traits: {},
  claimKey: 'files_modified',
  delay: (id) => `raise the \`wave\` of ${id}`,
  plansIn: (names) => ({
    names: names.filter((name) => /^\d/.test(name) && /\d[a-z]?-PLAN\.md$/i.test(name)),
    together: true,
  }),
  containers: ['.planning', 'phases'],
  reader: async () => (await import('./reader.ts')).reader,
};
