import type { Format } from '../format.ts';
export const briefFolder: Format = {
  name: 'briefs',
  title: 'folder of briefs',
  traits: { instructs: true, finishedBriefs: true },
  fallback: true,
  plansIn: (names) => ({ names: names.filter((name) => /\.(?:md|markdown|txt)$/i.test(name)), together: true }),
  reader: async () => (await import('./reader.ts')).reader,
};
