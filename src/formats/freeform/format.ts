import type { Format } from '../format.ts';
export const freeform: Format = {
  name: 'freeform',
  aliases: ['free-form'],
  title: 'free-form plan',
  traits: {},
  fallback: true,
  reader: async () => (await import('./reader.ts')).reader,
};
