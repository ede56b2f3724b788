/** The test format as a model is told it. It has no `$ref` or `oneOf`, which some model providers refuse. */
export const TEST_PARAMETER = {
  type: 'object',
  description:
    'Steps run in order, up to the first that does not pass. A step is {tool, input?, as?, answers?, expect?} or ' +
    '{run_test}; in version 2, "resource" or "prompt" may replace "tool". In "input" and "expect", "${name.data.id}" or "${name.content[0].text}" reads the ' +
    'result of an earlier step with "as": "name"; a string that is only one reference keeps the type of its value. ' +
    "A result's data is its structuredContent, else its text parsed as JSON. " +
    'Never write a secret: with "version": 2, "${env:MCP_TEST_NAME}" reads a variable that the user sets. ' +
    'Write "$${" for a literal "${". Example: {"steps":[{"tool":"sum","input":{"a":40,"b":2},"expect":{"equals":"42"}}]}',
  properties: {
    version: {
      type: 'integer',
      description: 'Give 2. It allows "text", "unordered", "tolerance", "${env:…}" and more placeholders.',
    },
    server: { type: 'string', description: 'The name of the server. Leave it out when there is only one.' },
    record: { type: 'string', description: 'The id of the flagged record that this test is about.' },
    roots: { type: 'array', items: { type: 'string' }, description: 'The roots to offer, such as ["."].' },
    fixture: { type: 'string', description: "A project folder to start from, in place of the policy's." },
    cleanup: { type: 'array', items: { type: 'object' }, description: 'Steps that run however the others ended.' },
    timeoutMs: { type: 'number', description: 'The time limit of the whole test. Without it, each call gets 60 s.' },
    steps: {
      type: 'array',
      minItems: 1,
      items: {
        type: 'object',
        properties: {
          tool: { type: 'string', description: 'The tool to call.' },
          resource: { type: 'string', description: 'The URI to read.' },
          prompt: { type: 'string', description: 'The prompt to get.' },
          input: { type: 'object', description: 'Its arguments.' },
          as: { type: 'string', description: 'A name for the result, for later references.' },
          answers: {
            type: 'array',
            items: { type: 'object' },
            description: 'Replies to the questions of the server, in order, such as {"action":"accept","content":{}}.',
          },
          expect: {
            type: 'object',
            properties: {
              like: {
                description:
                  'The whole data, or as a string the whole text. "<any>", "<uuid>" and "<time>" stand for values, also inside strings. In version 2 so do "<number>", "<now>" and "<id:NAME>", which later steps use as "${NAME}".',
              },
              text: {
                type: 'string',
                description: 'The whole text, with placeholders. "<data>" is structuredContent as JSON.',
              },
              unordered: {
                type: 'array',
                items: { type: 'string' },
                description: 'JSONPaths of lists whose order is free.',
              },
              tolerance: { type: 'object', description: 'The relative error allowed at each JSONPath.' },
              at: {
                type: 'object',
                description:
                  'The value at each JSONPath of the data, as in "like": {"$.items[0].id":1,"$.items[*].id":[1,2]}.',
              },
              schema: { type: 'object', description: 'A JSON Schema that the data satisfies.' },
              isError: { type: 'boolean', description: 'Whether the call must give an error. False unless given.' },
              equals: { type: 'string', description: 'The whole text output.' },
              contains: { type: 'string', description: 'A part of the text output.' },
              matches: { type: 'string', description: 'A JavaScript regular expression over the text output.' },
              structured: { type: 'object', description: 'A subset of structuredContent.' },
              maxMs: { type: 'number', description: 'The longest that the call may take.' },
            },
          },
          run_test: { type: 'string', description: 'The id of a saved test to run here. It stands alone in its step.' },
        },
      },
    },
  },
  required: ['steps'],
};
