import { CONFIG_FILES } from '../../base/config.ts';
import { createSource } from '../../base/source.ts';
import type { CommandRow } from '../../generated/config.ts';
import { type Checkout, statOf } from '../../repo/checkout.ts';
import { readJsonFile, writeJsonFile } from '../../repo/json-file.ts';
import { liveView } from '../../repo/live-view.ts';
/** The rows that a checkout's config adds to the command table. Parsing YAML takes a third of a hook's time, so they are kept in `dir`. */
export async function configuredCommands({ root }: Checkout, dir: string): Promise<CommandRow[]> {
  const file = CONFIG_FILES.find((name) => statOf(`${root}/${name}`));
  const text = file && liveView(root).read(file);
  if (!file || !text?.includes('commands')) return [];
  const kept = readJsonFile<{ text: string; rows: CommandRow[] }>(`${dir}/commands.json`);
  if (kept?.text === text) return kept.rows;
  const { readConfig } = await import('../../base/read-config.ts');
  // `check` reports what is wrong with a config. The guard is better off without its rows than off altogether.
  const rows = await readConfig(createSource(file, text)).then(
    ({ commands }) => commands,
    () => [],
  );
  writeJsonFile(`${dir}/commands.json`, { text, rows });
  return rows;
}
