// The resident guard, as an MCP server on standard input and output. It lists no tools: only hooks call it.

import { createInterface } from 'node:readline';
import { VERSION } from '../generated/version.ts';
import type { Payload } from '../harnesses/harness.ts';
import { HOOK_TOOL } from '../harnesses/resident.ts';
import { write } from '../repo/descriptors.ts';
import type { Resident } from '../run/resident/resident.ts';

interface Request {
  id?: number | string;
  method?: string;
  params?: { protocolVersion?: string; name?: string; arguments?: Payload };
}

const [PARSE_ERROR, NO_SUCH_METHOD] = [-32_700, -32_601];

/** Serves until the client closes the input. `announce` tells command hooks that they need not judge. */
export async function serve(resident: Resident, announce: () => void): Promise<void> {
  const send = (message: object): void => write(1, `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

  async function resultOf({ method, params = {} }: Request): Promise<object | undefined> {
    if (method === 'initialize')
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'lint-briefs', version: VERSION },
      };
    if (method === 'tools/list') return { tools: [] };
    if (method === 'ping') return {};
    if (method !== 'tools/call' || params.name !== HOOK_TOOL) return undefined;
    return { content: [{ type: 'text', text: JSON.stringify((await resident.answer(params.arguments ?? {})) ?? {}) }] };
  }

  async function handle(line: string): Promise<void> {
    let request: Request;
    try {
      request = { ...JSON.parse(line) };
    } catch {
      return send({ id: null, error: { code: PARSE_ERROR, message: 'not JSON' } });
    }
    const { id, method } = request;
    const result = id === undefined ? undefined : await resultOf(request);
    if (id !== undefined && method)
      send(
        result
          ? { id, result }
          : { id, error: { code: NO_SUCH_METHOD, message: `no ${request.params?.name ?? method} here` } },
      );
    if (method !== 'initialize') announce();
  }

  // One call may have to wait for the end of another, so none waits for its turn to be read.
  const open = new Set<Promise<void>>();
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line.trim()) continue;
    const handling: Promise<void> = handle(line).finally(() => open.delete(handling));
    open.add(handling);
  }
  await Promise.all(open);
  await resident.settled();
}
