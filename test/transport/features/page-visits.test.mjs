import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { JSON_TYPE, serveQuirk } from '../../support/servers/quirky.mjs';

/** A 2026-07-28 server that sends the user to a page, and has no more to say until that is `done`. */
async function serverWithPage(t, asksForVisit) {
  const page = { done: false };
  const pay = { method: 'elicitation/create', params: { mode: 'url', message: 'Pay', url: 'https://pay.test/' } };
  function first({ message: { id, method, params }, response }) {
    if (method !== 'tools/call' || page.done) return false;
    const result = {
      resultType: 'input_required',
      requestState: 's',
      ...(asksForVisit && !params.requestState && { inputRequests: { pay } }),
    };
    return response.writeHead(200, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  }
  const { url, count } = await serveQuirk(t, { revision: '2026-07-28', first });
  return { url, page, rounds: () => count('tools/call') };
}

async function callWithVisit(t) {
  const { url, page, rounds } = await serverWithPage(t, true);
  const questions = [];
  const onRequest = (question) => new Promise((answer) => questions.push({ ...question, answer }));
  const { call } = await connect(t, { url }, { onRequest });
  const outcome = call('echo', { text: 'paid' });
  const next = () => eventually(() => questions.shift() ?? assert.fail('No question yet.'));
  const asked = await next();
  asked.answer({ action: 'accept' });
  const again = await next();
  assert.deepEqual([asked.resumes, again.resumes, again.params.url], ['first', 'again', 'https://pay.test/']);
  return { page, again, outcome, rounds };
}

test('a server that still waits for its page is asked again only when the user continues', async (t) => {
  const { page, again, outcome, rounds } = await callWithVisit(t);
  // Without a page, the SDK asks again by itself. By its fourth round there, it would have done so here.
  const control = await serverWithPage(t, false);
  const unattended = (await connect(t, { url: control.url }, { onRequest: assert.fail })).call('echo', { text: 'hi' });
  await eventually(() => assert.ok(control.rounds() >= 4));
  control.page.done = true;
  await unattended;
  assert.equal(rounds(), 2);
  page.done = true;
  again.answer({ action: 'accept' });
  assert.deepEqual([textOf(await outcome), rounds()], ['paid', 3]);
});

test('cancelling there ends the call', async (t) => {
  const { again, outcome, rounds } = await callWithVisit(t);
  again.answer({ action: 'cancel' });
  assert.deepEqual([(await outcome).status, rounds()], ['cancelled', 2]);
});
