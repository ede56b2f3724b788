// Wherever either SDK's own client can use a server, our connection and the tap can too.
import * as Sdk2 from '@modelcontextprotocol/client';
import { StdioClientTransport as Stdio2 } from '@modelcontextprotocol/client/stdio';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport as Sse1 } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport as Stdio1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as Http1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { hostServer } from '../../src/node/servers/host-server.ts';
import { eventually } from '../support/cli.mjs';
import { connect, stdioConfig, textOf } from '../support/connection.mjs';
import { HTTP_QUIRKS, STDIO_QUIRKS } from '../support/quirks.mjs';
import { serveQuirk } from '../support/servers/quirky.mjs';
import { tapLog, tapTransport } from '../support/tap.mjs';

const INFO = { name: 'agent', version: '1' };
/** No tool here has an outputSchema, and making a validator for each client is slow. */
const jsonSchemaValidator = {};
const SDKS = {
  1: { client: () => new Client1(INFO, { jsonSchemaValidator }), Http: Http1, Sse: Sse1, Stdio: Stdio1 },
  2: {
    client: (mode = 'auto') => new Sdk2.Client(INFO, { jsonSchemaValidator, versionNegotiation: { mode } }),
    Http: Sdk2.StreamableHTTPClientTransport,
    Sse: Sdk2.SSEClientTransport,
    Stdio: Stdio2,
  },
};
const WORKED = [['echo'], 'one', 'two'];
/** A client that is expected to fail mostly does so by waiting. */
const FAILING_MS = 1500;

async function pause(quirk, server) {
  if (!quirk.between) return;
  await quirk.between(server, (isTrue) => eventually(() => assert.ok(isTrue())));
  // In steps, so that under load the clients still get to read that their sockets closed.
  for (let step = 0; step < 6; step++) await sleep(50);
}

async function useSdk(t, client, transport, between, timeout) {
  t.after(() => client.close());
  await client.connect(transport, { timeout });
  const echo = async (text) =>
    (
      await client.callTool({ name: 'echo', arguments: { text } }, ...(client instanceof Client1 ? [undefined] : []), {
        timeout,
      })
    ).content[0].text;
  const names = (await client.listTools({}, { timeout })).tools.map(({ name }) => name);
  const first = await echo('one');
  await between?.();
  return [names, first, await echo('two')];
}

async function checkSdk(line, { sdks }, use) {
  if (sdks.includes(Number(line))) return assert.deepEqual(await use(), WORKED, `SDK ${line}`);
  const fails = use(FAILING_MS).then(
    () => false,
    () => true,
  );
  assert.ok(await Promise.race([fails, sleep(FAILING_MS, true)]), `SDK ${line} can use this server, but is not listed`);
}

async function checkConnection(t, quirk, target, between) {
  let live = await connect(t, target);
  const { traffic } = live;
  const echo = async (text) => textOf(await live.call('echo', { text }, { timeoutMs: 20_000 }));
  const names = (await live.connection.list('tools')).items.map(({ name }) => name);
  const first = await echo('one');
  await between?.();
  // An HTTP+SSE session ends with its stream, and whoever holds the connection opens a new one.
  if (quirk.sse && quirk.between)
    live = await eventually(() => assert.equal(live.losses.length, 1)).then(() => connect(t, target));
  assert.deepEqual([names, first, await echo('two'), live.losses], [...WORKED, []]);
  const said = traffic.filter(({ kind }) => kind === 'note' || kind === 'stderr').map(({ text }) => text);
  if (quirk.note) assert.match(said.join('\n'), quirk.note);
}

async function checkLog(calls) {
  const logged = (await calls()).map(({ status, result }) => [status, result?.content[0].text]);
  assert.deepEqual(logged, [
    ['completed', 'one'],
    ['completed', 'two'],
  ]);
}

/** Runs the clients at once, and names each one that did not do as it should. */
async function all(checks) {
  const results = await Promise.allSettled(Object.values(checks).map((check) => check()));
  const faults = Object.keys(checks).flatMap((name, at) =>
    results[at].reason ? `${name}: ${results[at].reason.message}` : [],
  );
  assert.deepEqual(faults, []);
}

const each = (lines, name, check) =>
  Object.fromEntries(lines.map((line) => [`${name} ${line}`, () => check(line, SDKS[line])]));

/** Only a 2.x agent sends the probe, and speaks 2026-07-28. */
const agentsFor = (name, { revision }) => (revision >= '2026' || /probe|nothing odd|POST too/.test(name) ? [2] : [1]);

describe('an HTTP server with', { concurrency: 4 }, () => {
  for (const [name, quirk] of Object.entries(HTTP_QUIRKS)) {
    test(name, (t) => {
      const onOwnServer = async (use) => {
        const server = await serveQuirk(t, quirk);
        return use(server.url, () => pause(quirk, server));
      };
      return all({
        ...each([1, 2], 'SDK', (line, { client, Http, Sse }) =>
          onOwnServer((url, between) => {
            const transport = new (quirk.sse ? Sse : Http)(new URL(url));
            return checkSdk(line, quirk, (timeout) =>
              useSdk(t, client(quirk.sse ? 'legacy' : 'auto'), transport, between, timeout),
            );
          }),
        ),
        'by URL': () => onOwnServer((url, between) => checkConnection(t, quirk, { url }, between)),
        hosted: () =>
          onOwnServer((url, between) => checkConnection(t, quirk, { hosted: hostServer({ url }) }, between)),
        ...each(agentsFor(name, quirk), 'tap, with SDK', (_line, { client }) =>
          onOwnServer(async (url, between) => {
            const transport = tapTransport(t, { url });
            assert.deepEqual(await useSdk(t, client(), transport, between), WORKED);
            await checkLog(transport.calls);
          }),
        ),
      });
    });
  }
});

describe('a stdio server with', { concurrency: 3 }, () => {
  for (const [name, quirk] of Object.entries(STDIO_QUIRKS)) {
    test(name, (t) => {
      const config = stdioConfig('quirky-stdio.mjs', name);
      // The tap passes a stdio server's bytes unchanged, so what is left to check is its log of them.
      const log = tapLog();
      const hosted = hostServer(config);
      const open = (onFrame) => {
        const channel = hosted.open(
          (frame) => (frame.type === 'stdout' && log.passed('server', `${frame.line}\n`), onFrame(frame)),
        );
        return {
          send: (frame) => (log.passed('client', `${frame.line}\n`), channel.send(frame)),
          close: () => channel.close(),
        };
      };
      return all({
        ...each([1, 2], 'SDK', (line, { client, Stdio }) =>
          checkSdk(line, quirk, (timeout) => useSdk(t, client('legacy'), new Stdio(config), undefined, timeout)),
        ),
        ours: () => checkConnection(t, quirk, { hosted: { ...hosted, open } }).then(() => checkLog(log.calls)),
      });
    });
  }
});
