// Import this before the MCP client. The client's zod probes for `eval` when it builds its first schema, and a strict
// CSP reports that probe as a violation.
import { globalConfig, util } from 'zod/v4/core';

// zod remembers the probe's answer. Its settings are shared with every other zod on the page, so they are put back.
if ('document' in globalThis) {
  const { jitless } = globalConfig;
  globalConfig.jitless = true;
  // A call, since bundlers drop a property read whose value is unused.
  Reflect.get(util.allowsEval, 'value');
  if (jitless === undefined) delete globalConfig.jitless;
  else globalConfig.jitless = jitless;
}
