/** The test format as a model is told it. It has no `$ref` or `oneOf`, which some model providers refuse. */
export const TEST_PARAMETER = {
  type: 'object',
  description:
    'Steps run in order, up to the first that does not pass. A step is either {tool, input?, as?, expect?} or ' +
    '{run_test}. In "input" and "expect", "${name.structuredContent.id}" or "${name.content[0].text}" reads the ' +
    'result of an earlier step with "as": "name"; a string that is only one reference keeps the type of its value. ' +
    'Write "$${" for a literal "${". Example: {"steps":[{"tool":"sum","input":{"a":40,"b":2},"expect":{"equals":"42"}}]}',
  properties: {
    server: { type: 'string', description: 'The name of the server. Leave it out when there is only one.' },
    timeoutMs: { type: 'number', description: 'The time limit of the whole test. Without it, each call gets 60 s.' },
    steps: {
      type: 'array',
      minItems: 1,
      items: {
        type: 'object',
        properties: {
          tool: { type: 'string', description: 'The tool to call.' },
          input: { type: 'object', description: 'Its arguments.' },
          as: { type: 'string', description: 'A name for the result, for later references.' },
          expect: {
            type: 'object',
            properties: {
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
