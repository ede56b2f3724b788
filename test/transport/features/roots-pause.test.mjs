import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { RootsPause } from '../../../src/transport/features/roots-pause.ts';

for (const [what, answer, waitMs] of [
  ['shared', () => Promise.resolve({ roots: [] }), 100],
  ['refused', () => Promise.reject(new Error('No')), 0],
  ['never answered', () => new Promise(() => {}), 500],
]) {
  test(`the first call waits ${waitMs} ms for roots that are ${what}`, async (t) => {
    t.mock.timers.enable({ apis: ['setTimeout'] });
    const roots = new RootsPause();
    void Promise.allSettled([roots.follow(answer)({ method: 'roots/list' })]);
    let isSent = false;
    const outcome = roots.before(async () => ((isSent = true), { status: 'completed' }));
    await turn();
    assert.equal(isSent, waitMs === 0);
    t.mock.timers.tick(waitMs);
    assert.equal((await outcome).status, 'completed');
  });
}
