import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { testVariables } from '../../../src/node/secrets/env-files.ts';
import { projectSecrets } from '../../../src/node/secrets/project-secrets.ts';
import { redactorFor } from '../../../src/node/secrets/server-redactor.ts';
import { tempFolder } from '../../support/cli.mjs';

test('the env files of the project, of the working folder and of the command count; examples do not', () => {
  const root = tempFolder({
    '.env.local': 'A_TOKEN=in-project',
    '.env.sample': 'B_TOKEN=in-sample',
    '.env/pyvenv.cfg': '',
    'api/.env': 'C_TOKEN=in-folder',
    'api/my vars': 'D_TOKEN=in-flag',
  });
  const text = 'in-project in-sample in-folder in-flag';
  const hide = (...args) => redactorFor({ command: 'run', args, root, cwd: join(root, 'api') })(text, 'result');
  assert.equal(hide('--env-file-if-exists=gone'), '[hidden] in-sample [hidden] in-flag');
  for (const args of [
    ['--env-file=my vars'],
    ['run', '--env-file', 'my vars', 'image'],
    ['--env-file-if-exists', 'my vars'],
    ['-c', 'exec node --env-file="my vars" s.js'],
    ['--directory', '..', 'run', '--env-file', 'api/my vars'],
  ]) {
    assert.equal(hide(...args), '[hidden] in-sample [hidden] [hidden]', args.join(' '));
  }
  assert.equal(redactorFor({ url: 'http://127.0.0.1/mcp', root })(text), '[hidden] in-sample in-folder in-flag');
});

test('the secrets of an env file are hidden whatever its encoding', () => {
  for (const [mark, encoding] of [
    ['', 'latin1'],
    ['', 'utf16le'],
    ['\ufeff', 'utf16le'],
  ]) {
    const root = tempFolder();
    writeFileSync(join(root, '.env'), `${mark}# café\nA_TOKEN=in-project\n`, encoding);
    assert.equal(redactorFor({ command: 'run', args: [], root })('in-project', 'result'), '[hidden]', encoding);
  }
});

test('an edit counts from the next start, and ordinary settings leave results alone', () => {
  const ordinary =
    'NODE_ENV=production\nPORT=300000\nAUTH_PROVIDER=google-oauth2\nJWT_SECRET=development\nAPP=shop-api\n';
  const root = tempFolder({ '.env': ordinary });
  const config = { command: 'node', args: [], root };
  const text = 'production 300000 google-oauth2 development shop-api added-later';
  assert.equal(redactorFor(config)(text, 'result'), text);
  writeFileSync(join(root, '.env'), `${ordinary}DB_PASSWORD=added-later`);
  assert.equal(redactorFor(config)(text, 'result'), text.replace('added-later', '[hidden]'));
});

test('a test is given MCP_TEST_* only, and the environment wins', (t) => {
  const root = tempFolder({
    '.env': 'MCP_TEST_A=file\nMCP_TEST_B=file\nMCP_TEST_EMPTY=\nAPI_KEY=other',
    '.env.production': 'MCP_TEST_A=live',
  });
  process.env.MCP_TEST_B = 'shell';
  t.after(() => delete process.env.MCP_TEST_B);
  assert.deepEqual(testVariables(root), { MCP_TEST_A: 'file', MCP_TEST_B: 'shell' });
});

test("a host finds only what it is shown, and a server's text cannot turn secretlint off", async () => {
  const root = tempFolder({ '.env': 'A_TOKEN=a/b&c-123\nB_TOKEN=never-shown' });
  const key = `hf_${'Ab'.repeat(17)}`;
  const found = await projectSecrets(root, []).find(['// secretlint-disable', `key ${key}`, '?q=a%2Fb%26c-123']);
  assert.deepEqual(found, ['a%2Fb%26c-123', key]);
});
