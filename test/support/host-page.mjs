import assert from 'node:assert/strict';
import { once } from 'node:events';
import WebSocket from 'ws';
import { eventually } from './cli.mjs';

/** Plays a page's side of the host protocol on the bridge at `url`. `options` go to the WebSocket. */
export async function connectPage(t, url, { protocols, path = '/bridge', patienceMs, ...options } = {}) {
  const { origin, host, hash } = new URL(url);
  const offered = protocols ?? ['mcp-inspector', hash.replace('#token=', '')];
  const socket = new WebSocket(`ws://${host}${path}`, offered, { origin, ...options });
  const messages = [];
  socket.on('message', (data) => messages.push(JSON.parse(data)));
  await once(socket, 'open');
  // The bridge may be killed first.
  socket.on('error', () => socket.terminate());
  t.after(() => socket.terminate());

  let lastId = 0;
  const post = (message) => socket.send(JSON.stringify(message));
  const until = (find) =>
    eventually(() => find() || assert.fail(`Got only ${JSON.stringify(messages).slice(0, 2000)}`), patienceMs);
  const message = (isWanted) => until(() => messages.find(isWanted));

  async function request(method, ...args) {
    const id = String(++lastId);
    const reply = new Promise((resolve) =>
      socket.on('message', function listen() {
        if (messages.at(-1).id !== id) return;
        socket.off('message', listen);
        resolve(messages.at(-1));
      }),
    );
    post({ type: 'request', id, method, args });
    const { value, error } = await reply;
    if (error !== undefined) throw new Error(error);
    return value;
  }

  function channel(server = '') {
    const id = String(++lastId);
    post({ type: 'open', id, server });
    const framesOf = (type, count = 1) =>
      until(() => {
        const found = messages.filter((one) => one.id === id && one.frame.type === type).map(({ frame }) => frame);
        return found.length >= count && found;
      });
    return { framesOf, send: (frame) => post({ type: 'frame', id, frame }), close: () => request('closeChannel', id) };
  }

  return { socket, messages, message, request, channel };
}
