import type { Format } from '../format.ts';
export const superpowers: Format = {
  name: 'superpowers',
  title: 'superpowers plan',
  traits: {},
  reader: async () => (await import('./reader.ts')).reader,
};
