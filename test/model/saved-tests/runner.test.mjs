import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { runTest } from '../../../src/model/saved-tests/runner.ts';
import { readTest } from '../../../src/model/saved-tests/test-format.ts';
import { isStale, versionOf } from '../../../src/model/saved-tests/versions.ts';
import { runInVm } from '../../../src/node/run-in-vm.ts';
import { testHostOf } from '../../../src/node/saved-tests/test-project.ts';
import { FreshServers } from '../../../src/node/servers/fresh-servers.ts';
import { inRepo } from '../../support/cli.mjs';

const stoppable = runInVm;
const WORKSHOP = { command: process.execPath, args: [inRepo('test/support/saved-tests-server.mjs')] };

function serversOf(configs) {
  let servers, finish;
  const closed = FreshServers.use(configs, { signal: new AbortController().signal }, (fresh) => {
    servers = fresh;
    return new Promise((resolve) => (finish = resolve));
  });
  after(() => (finish(), closed));
  return servers;
}
const shared = serversOf([WORKSHOP]);

function run(main, { tests = {}, servers = shared, ...options } = {}) {
  const host = {
    openServer: testHostOf(servers, { library: {} }, options.server).openServer,
    loadTest: async (id) => tests[id] ?? assert.fail(`Test not found: ${id}`),
    stoppable,
  };
  return runTest({ id: 'main', test: readTest(Array.isArray(main) ? { steps: main } : main) }, host, options);
}

test('steps run in order, share results, and stop at the first failure', async () => {
  const setup = { steps: [{ tool: 'echo', as: 'first', input: { price: 'hidden from the caller' } }] };
  const progress = [];
  const result = await run(
    [
      { tool: 'echo', input: { price: 1.5 }, as: 'first' },
      { run_test: 'setup' },
      { tool: 'echo', input: { n: '${first.structuredContent.price}' }, expect: { structured: { n: 1.5 } } },
      { tool: 'echo', input: { text: '1x5' }, expect: { matches: '^${first.structuredContent.price}$' } },
      { tool: 'echo' },
    ],
    { tests: { setup }, onStep: ({ step }, done, total) => progress.push(`${step} ${done}/${total}`) },
  );
  assert.equal(result.status, 'failed');
  assert.match(result.message, /^Step 4 \(echo\): Expected the text to match .* but got "1x5"/);
  assert.deepEqual(progress, ['1 1/5', '2.1 2/5', '3 3/5', '4 4/5']);
  assert.equal(result.steps[4].status, 'skipped');
  assert.equal(result.testVersions.setup, versionOf(setup));
});

test('an error passes only where it is expected, and a malformed reply never does', async () => {
  for (const [step, status, message] of [
    [{ tool: 'refuse' }, 'failed', /got an error: "Out of stock"/],
    [{ tool: 'refuse', expect: { isError: true, contains: 'stock' } }, 'passed', /^$/],
    [{ tool: 'reject', expect: { isError: true, contains: 'Bad request' } }, 'passed', /^$/],
    [{ tool: 'echo', expect: { isError: true } }, 'failed', /Expected an error/],
    [{ tool: 'misshapen', expect: { isError: true } }, 'failed', /total/],
    [{ tool: 'missing', expect: { isError: true } }, 'error', /"workshop" has no such tool. Its tools are: echo/],
  ]) {
    const result = await run([step]);
    assert.equal(result.status, status, step.tool);
    assert.match(result.message ?? '', message);
  }
  const crashed = await run([{ tool: 'crash', expect: { isError: true } }], { servers: serversOf([WORKSHOP]) });
  assert.equal(crashed.status, 'error');
  assert.match(crashed.message, /exited with code 3.*Out of luck/s);
});

test('cycles, missing tests and runaway nesting are refused before any step', async () => {
  const nest = (...ids) => ({ steps: ids.map((id) => ({ run_test: id })) });
  const tests = { a: nest('b'), b: nest('main'), double0: { steps: [{ tool: 'echo' }] } };
  for (let level = 1; level < 40; level++) tests[`double${level}`] = nest(`double${level - 1}`, `double${level - 1}`);
  const refusal = (id) => run([{ tool: 'echo' }, { run_test: id }], { tests, onStep: () => assert.fail('It ran') });
  assert.match((await refusal('a')).message, /cycle: main -> a -> b -> main/);
  assert.match((await refusal('double39')).message, /more than 1000 calls/);
  const missing = await refusal('gone');
  assert.deepEqual([missing.status, missing.message], ['error', 'Test not found: gone']);
  const versions = new Map([['main', missing.testVersions.main]]);
  assert.equal(isStale(missing, versions), false);
  assert.equal(isStale(missing, versions.set('gone', versionOf(tests.double0))), true);
  assert.equal((await run(nest('double2'), { tests })).steps.length, 4);
});

test('timeoutMs covers nested tests, and a signal ends a run', async () => {
  const tests = { slow: { timeoutMs: 60_000, steps: [{ tool: 'hang' }] } };
  const late = await run({ timeoutMs: 50, steps: [{ run_test: 'slow' }] }, { tests });
  assert.equal(late.status, 'error');
  assert.match(late.message, /Step 1\.1 \(hang, in slow\): Timed out.* 50\./);
  const controller = new AbortController();
  const onStep = () => setImmediate(() => controller.abort(new Error('Enough')));
  await assert.rejects(run([{ tool: 'echo' }, { tool: 'hang' }], { signal: controller.signal, onStep }), /Enough/);
});

test('a server is found by its name, and can stand in for another', async () => {
  const steps = [{ tool: 'echo' }];
  assert.equal((await run({ server: 'workshop', steps })).status, 'passed');
  assert.match((await run({ server: 'shop', steps })).note, /no server "shop", so "workshop"/);
  assert.match((await run(steps, { server: 'shop' })).message, /no server "shop"\. The servers are: "workshop"/);
  const servers = serversOf(['a', 'b'].map((name) => ({ ...WORKSHOP, name })));
  assert.match((await run(steps, { servers })).message, /Several servers have "echo": "a", "b"/);
  assert.match((await run({ server: 'workshop', steps }, { servers })).message, /no server "workshop".*"a", "b"/);
  const tests = { plain: { steps }, same: { server: 'live', steps }, other: { server: 'b', steps } };
  const main = { server: 'live', steps: Object.keys(tests).map((id) => ({ run_test: id })) };
  const result = await run(main, { tests, servers, server: 'a' });
  assert.deepEqual(
    result.steps.map(({ server }) => server),
    ['a', 'a', 'b'],
  );
});
