import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, chromePath } from '../../../scripts/browser.mjs';
import { inRepo } from '../../support/cli.mjs';

test('in a page, a pattern is matched, stopped, or refused with the policy that blocks it', async (t) => {
  const entryPoints = [inRepo('src/inspector/calls/match-in-worker.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: 'matcher' });
  const browser = await chromium.launch({ executablePath: chromePath(), args: CHROME_ARGS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const match = (...args) => page.evaluate((args) => window.matcher.matchInWorker(...args), args);

  assert.equal(await match('^(a+)+$', `${'a'.repeat(80)}!`), 'timeout');
  assert.equal(await match('(?<=4)2', '42'), true);
  assert.equal(await match('(?<=4)2', '32'), false);
  await page.setContent(`<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`);
  await assert.rejects(match('a', 'a'), /needs "worker-src blob:"/);
});
