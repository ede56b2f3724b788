// MCP Apps in the packaged extension. See extension.test.mjs for the variables.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, tempFolder } from '../../test/support/cli.mjs';
import {
  EXAMPLE_CONFIGS,
  EXAMPLES,
  flagAndRerunAppCall,
  startExamples,
  useExample,
} from '../../test/support/example-apps.mjs';
import { recordsIn } from '../../test/support/page.mjs';
import { startEditor } from './code-server.mjs';

const { CODE_SERVER, VSIX, SCREENSHOTS } = process.env;
/** VS Code's blank page, the sandbox page and the app. */
const FRAMES = 3;

test('three apps work in VS Code, and a call from inside one is flagged and rerun', async (t) => {
  const folder = tempFolder({ '.vscode/mcp.json': JSON.stringify({ servers: EXAMPLE_CONFIGS }) });
  const editor = await startEditor(t, CODE_SERVER, VSIX);
  const shoot = (name) => SCREENSHOTS && editor.page.screenshot({ path: join(SCREENSHOTS, `vscode-${name}.png`) });
  await editor.open({ folder });
  await editor.trust();
  await editor.command('MCP Inspector: Open');
  const panel = await editor.panel(folder);
  await startExamples(panel);
  for (const tool of Object.keys(EXAMPLES)) await useExample(panel, tool, FRAMES).finally(() => shoot(tool));
  await flagAndRerunAppCall(panel);
  await eventually(() => assert.ok(recordsIn(folder)[0].lastRunAt));
  await editor.command('View: Close All Editors');
});
