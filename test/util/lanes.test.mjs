import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { Lanes } from '../../src/util/lanes.ts';

test('work beside the items takes free lanes, and what failed is done again with nothing else running', async () => {
  const lanes = new Lanes(2);
  const started = [];
  let running = 0;
  const work = async (name, isAlone) => {
    started.push(isAlone ? `${name} with ${running} others` : name);
    running++;
    await turn();
    running--;
    return name !== 'b' || isAlone;
  };
  for (const name of ['x', 'y', 'z']) lanes.beside((isAlone) => work(name, isAlone));
  await lanes.each(['a', 'b'], work);
  assert.deepEqual(started, ['x', 'y', 'a', 'b', 'z', 'b with 0 others']);
});

test('of the work that waits beside the items, the longest starts first', async () => {
  const lanes = new Lanes(1);
  const started = [];
  for (const [name, length] of Object.entries({ running: 0, short: 0, long: 2, middling: 1 }))
    lanes.beside(async () => started.push(name) > 0, length);
  await lanes.each(['item'], async (name) => started.push(name) > 0);
  await lanes.finish();
  assert.deepEqual(started, ['running', 'item', 'long', 'middling', 'short']);
});

test('an error waits for the work that is running, and starts no more', async () => {
  const lanes = new Lanes(2);
  const ended = [];
  const work = async (name) => {
    if (name === 'bad') throw new Error('Broken');
    await turn();
    return ended.push(name) > 0;
  };
  await assert.rejects(lanes.each(['slow', 'bad', 'late'], work), /Broken/);
  assert.deepEqual(ended, ['slow']);
});

test('work that has released goes on in its lane, and is done again if it then fails', async () => {
  const lanes = new Lanes(2);
  const events = [];
  await lanes.each(['a'], async (_name, isAlone, release) => {
    release();
    await turn();
    events.push(isAlone ? 'ended alone' : 'failed');
    return isAlone;
  });
  events.push('released');
  await lanes.finish();
  assert.deepEqual(events, ['released', 'failed', 'ended alone']);
});
