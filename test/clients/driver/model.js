import { once } from 'node:events';
import { createServer } from 'node:http';
import { WIRES } from './wires.js';

/**
 * A model on loopback. A conversation is of the agent whose `@@name@@` its opening holds, and `answer` is asked for
 * each of its requests: { who, at, shown, body, headers }, where `shown` is all that is new since the last answer.
 */
export async function mockModel(answer) {
  const [requests, failures] = [[], []];
  let count = 0;
  async function serve(incoming, response) {
    const wire = WIRES.find(({ path }) => path.test(incoming.url));
    if (!wire) return response.writeHead(404).end();
    const raw = Buffer.concat(await incoming.toArray());
    const [at, body] = [performance.now(), JSON.parse(raw)];
    const messages = wire.read(body);
    const joined = (some) => some.map(({ text }) => text).join('\n');
    const first = messages.findIndex(({ byModel }) => byModel);
    const opening = joined(first < 0 ? messages : messages.slice(0, first));
    // A client also asks for titles and summaries, and offers no tools then.
    const who = body.tools?.length ? [...opening.matchAll(/@@([\w-]+)@@/g)].at(-1)?.[1] : undefined;
    const shown = joined(messages.slice(messages.findLastIndex(({ byModel }) => byModel) + 1));
    const request = { who, at, shown, body, headers: incoming.headers };
    if (who) requests.push(request);
    const said = who ? await answer(request) : 'Done.';
    const numbered = typeof said === 'string' ? said : said.map((call) => ({ id: `call_${++count}`, ...call }));
    const events = wire.reply(numbered, `reply_${++count}`, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    );
  }
  const server = createServer((incoming, response) =>
    serve(incoming, response).catch((error) => {
      failures.push(error);
      response.writeHead(400).end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, failures, close };
}
