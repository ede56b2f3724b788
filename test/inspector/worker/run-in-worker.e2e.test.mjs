import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, lightChromePath } from '../../../scripts/browser.mjs';
import { inlineWorker } from '../../../scripts/inline-worker.mjs';
import { inRepo } from '../../support/cli.mjs';

test('in a page, a pattern is matched, stopped, or refused with the policy that blocks it', async (t) => {
  const entryPoints = [inRepo('src/inspector/worker/run-in-worker.ts')];
  const onLoad = async ({ path }) => ({ contents: await inlineWorker.load(path) });
  const plugins = [{ name: 'inline', setup: (bundler) => bundler.onLoad({ filter: /worker-source/ }, onLoad) }];
  const { outputFiles } = await build({ entryPoints, plugins, bundle: true, write: false, globalName: 'stopping' });
  const browser = await chromium.launch({ executablePath: lightChromePath(), args: CHROME_ARGS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const run = (...args) => page.evaluate((args) => window.stopping.runInWorker(...args), args);
  const match = (...args) => run('match', ...args);

  assert.equal(await match('^(a+)+$', `${'a'.repeat(80)}!`), 'timeout');
  assert.equal(await match('(?<=4)2', '42'), true);
  assert.equal(await match('(?<=4)2', '32'), false);
  assert.match((await run('validate', '{"pattern":"^(a+)+$"}', '"aa!"', []))[0].message, /does not match the pattern/);
  assert.deepEqual(await run('locate', '$[?match(@, "b+")]', '["a","bb"]'), [[1]]);
  await assert.rejects(match('(', ''), /Invalid regular expression/);
  await page.setContent(`<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`);
  await assert.rejects(match('a', 'a'), /needs "worker-src blob:"/);
});
