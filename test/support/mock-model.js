import { once } from 'node:events';
import { createServer } from 'node:http';

/** A server of the Responses API on loopback. `answer` gives the one output item for each request. */
export async function mockModel(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (!request.url.endsWith('/responses')) return response.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const id = `response-${requests.push(body)}`;
    const events = [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: answer(body) },
      { type: 'response.completed', response: { id } },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close: () => server.close() };
}
