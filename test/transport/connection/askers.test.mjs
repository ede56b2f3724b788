import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { serveSdk1 } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

describe('a question and its call', { concurrency: true }, () => {
  for (const [line, serve] of Object.entries({ '1.x': serveSdk1, '2.x': serveSdk2 })) {
    async function open(t) {
      const questions = [];
      const onRequest = (question) => new Promise((answer) => questions.push({ ...question, answer }));
      const { call } = await connect(t, { url: (await serve(t)).url }, { onRequest });
      async function ask() {
        const [canceller, index] = [new AbortController(), questions.length];
        const outcome = call('ask', { kind: 'form' }, { signal: canceller.signal });
        const question = await eventually(() => questions[index] ?? assert.fail('Nothing was asked.'));
        return { outcome, question, cancel: () => (canceller.abort(), outcome) };
      }
      return { call, ask };
    }

    test(`${line}: cancelling a call closes its question, and no other`, async (t) => {
      const { call, ask } = await open(t);
      void call('wait');
      const [first, second, third] = [await ask(), await ask(), await ask()];
      await second.cancel();
      assert.deepEqual(
        [first, second, third].map(({ question }) => question.signal.aborted),
        [false, true, false],
      );
      first.question.answer({ action: 'decline' });
      assert.equal(textOf(await first.outcome), '{"action":"decline"}');
    });

    test(`${line}: another call's clock runs on, and its timeout leaves the question open`, async (t) => {
      const { call, ask } = await open(t);
      const { question } = await ask();
      assert.equal((await call('wait', {}, { timeoutMs: 100 })).failure, 'timeout');
      assert.equal(question.signal.aborted, false);
    });
  }
});
