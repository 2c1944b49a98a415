import { once } from '../base/collections.ts';
import type { Classification } from '../formats/ops.ts';
import { openImports } from '../languages/imports.ts';
import type { UnreadFile } from '../languages/language.ts';
import { plainSymbol } from '../languages/symbol-names.ts';
import { type ClaimReader, claimOnFile } from '../ownership/claims/reader.ts';
import type { Claimant } from '../ownership/owner.ts';
import type { Ownership } from '../ownership/ownership.ts';
import { plannedFiles } from '../ownership/settle.ts';
import type { Repo } from '../repo/repo.ts';
import type { PlannedAgent } from './plan.ts';

const REFERS: Classification = { op: 'sweep', reason: 'it refers to a symbol', basis: 'structure' };

/** Widens claims to the files that refer to the agents' `symbols`. Returns the files that could not be read. */
export async function claimSymbols(
  agents: PlannedAgent[],
  ownership: Ownership<Claimant>,
  reader: ClaimReader,
  repo: Repo,
): Promise<UnreadFile[]> {
  const symbols = agents.flatMap((agent) =>
    agent.spec.symbols.flatMap((symbol) => {
      const [path = '', name = ''] = symbol.value.split('#');
      const [declaration] = reader.read(agent.id, 'symbols', [{ ...symbol, value: path }]);
      return declaration ? { agent, symbol, name: plainSymbol(name), declaration, file: declaration.glob.base } : [];
    }),
  );
  if (!symbols.length) return [];
  const imports = await openImports(
    repo,
    symbols.map(({ file }) => file),
    plannedFiles(ownership),
  );
  for (const { agent, symbol, name, declaration, file } of symbols) {
    const users = await imports.referencesTo(file, name);
    if (!users) reader.faults.push({ holder: agent.id, claim: symbol, kind: 'unknown-symbol', detail: file });
    const useIn = once(() => imports.usesOf(file, name));
    for (const user of users ?? [file]) {
      const claim = claimOnFile(user, { ...declaration, text: symbol.value, verdict: REFERS }, repo);
      if (user !== file) claim.findUse = () => useIn()(user);
      agent.writes.push(claim);
      for (const task of agent.tasks) if (task.evidence.symbols) task.claims.push(claim);
    }
  }
  return imports.unread();
}
