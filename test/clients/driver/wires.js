// The model APIs. `read` gives a request's messages as { byModel, text }; `reply` gives the events of an answer.
// An answer is a text, or a list of calls: { id, name, input }.

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? textOf(part.content)).join('\n');

const messages = {
  path: /\/v1\/messages(?:\?|$)/,
  read: (body) => body.messages.map(({ role, content }) => ({ byModel: role === 'assistant', text: textOf(content) })),
  reply(answer, id, { model }) {
    const isText = typeof answer === 'string';
    const blocks = isText
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text: answer },
          ],
        ]
      : answer.map(({ id, name, input }) => [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]);
    const usage = { input_tokens: 10, output_tokens: 1 };
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const responses = {
  path: /\/responses$/,
  read: (body) =>
    body.input.map(({ type = '', role, content, output }) => ({
      byModel: role === 'assistant' || type.endsWith('_call'),
      text: textOf(output ?? content),
    })),
  reply(answer, id, { model }) {
    const items =
      typeof answer === 'string'
        ? [
            {
              id,
              type: 'message',
              role: 'assistant',
              content: [{ type: 'output_text', text: answer, annotations: [] }],
            },
          ]
        : answer.map(({ id, name, namespace, input }) => ({
            id,
            call_id: id,
            name,
            namespace,
            ...(typeof input === 'string'
              ? { type: 'custom_tool_call', input }
              : { type: 'function_call', arguments: JSON.stringify(input) }),
          }));
    const output = items.map((item) => ({ ...item, status: 'completed' }));
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    const response = { id, object: 'response', created_at: 1, model, status: 'completed', output, usage };
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [] } },
      ...output.flatMap((item, output_index) =>
        ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
      ),
      { type: 'response.completed', response },
    ].map((event, sequence_number) => ({ ...event, sequence_number }));
  },
};

const generateContent = {
  path: /:streamGenerateContent/,
  read: (body) =>
    body.contents.map(({ role, parts }) => ({
      byModel: role === 'model',
      text: parts.flatMap((part) => part.text ?? Object.values(part.functionResponse?.response ?? {})).join('\n'),
    })),
  reply(answer) {
    const parts =
      typeof answer === 'string'
        ? [{ text: answer }]
        : answer.map(({ name, input: args }) => ({ functionCall: { name, args } }));
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
  },
};

export const WIRES = [messages, responses, generateContent];
