import { tmpdir } from 'node:os';
import { once } from '../base/collections.ts';
import { wantsPort } from '../briefs/setting.ts';
import type { Allotted } from '../plan/freeze.ts';
import type { FrozenAgent, RunOrigin } from '../plan/frozen.ts';
import type { Plan } from '../plan/plan.ts';
import { realPath } from '../repo/checkout.ts';
import { placeFinder } from './worktrees/names.ts';

// Below the range from which systems give ports to outgoing connections.
const [FIRST_PORT, PORTS] = [20_000, 12_000];

function isFree(port: number): Promise<boolean> {
  const server = process.getBuiltinModule('node:net').createServer();
  return new Promise((resolve) => {
    // Where a sandbox forbids listening, any port is as good as another.
    server.once('error', (error: NodeJS.ErrnoException) => resolve(error.code !== 'EADDRINUSE'));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}

/** Sets aside a place and resources for each agent. What an agent has been told already stays as it is. */
export async function allot(
  plan: Plan,
  origin: RunOrigin,
  earlier: readonly FrozenAgent[],
): Promise<Map<string, Allotted>> {
  const known = new Map(earlier.map((agent) => [agent.id, agent]));
  const named = plan.ownership.agents.flatMap(({ resources }) =>
    resources.map(({ name }) => name.replace(/^port:/, '')),
  );
  const taken = new Set([...named, ...earlier.map(({ env }) => env.PORT)]);
  const findPlace = once(() =>
    placeFinder(
      origin.root,
      earlier.flatMap(({ worktree }) => worktree ?? []),
    ),
  );
  let offset = Math.floor(Math.random() * PORTS);
  async function freePort(): Promise<string> {
    for (;;) {
      const port = FIRST_PORT + (offset++ % PORTS);
      if (!taken.has(String(port)) && (await isFree(port))) return String(port);
    }
  }

  const allotted = new Map<string, Allotted>();
  for (const agent of plan.agents) {
    const { env: had = {}, worktree: place } = known.get(agent.id) ?? {};
    const isolated = agent.isolation === 'worktree';
    const env: Record<string, string> = isolated || wantsPort(agent) ? { PORT: had.PORT ?? (await freePort()) } : {};
    if (isolated) {
      env.TMPDIR = `${realPath(tmpdir())}/lint-briefs-${origin.id}/${agent.id}`;
      env.COMPOSE_PROJECT_NAME =
        had.COMPOSE_PROJECT_NAME ??
        `${
          agent.id
            .toLowerCase()
            .replace(/[^a-z\d]+/g, '-')
            .replace(/^-|-$/g, '') || 'agent'
        }-${origin.id}-${earlier.length + agent.index}`;
    }
    allotted.set(agent.id, { env, worktree: isolated ? (place ?? findPlace()(agent.id)) : undefined });
  }
  return allotted;
}
