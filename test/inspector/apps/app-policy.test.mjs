import assert from 'node:assert/strict';
import { test } from 'node:test';
import { policyFor, readOrigins } from '../../../src/inspector/apps/app-policy.ts';

const allowed = (entry, page) => readOrigins({ connectDomains: [entry] }, new URL(page)).origins.connectDomains;

test('with nothing declared, the policy names no address', () => {
  assert.equal(
    policyFor(readOrigins(undefined, new URL('https://host.test')).origins),
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; media-src data:; " +
      "font-src 'none'; connect-src 'none'; frame-src 'none'; base-uri 'none'; form-action 'none'",
  );
});

test('each list opens its own directives alone', () => {
  const csp = {
    connectDomains: ['wss://a.test'],
    resourceDomains: ['https://*.b.test'],
    frameDomains: ['http://c.test:81'],
  };
  const directives = policyFor(readOrigins(csp, new URL('https://host.test')).origins).split('; ');
  const naming = (host) => directives.filter((text) => text.includes(host)).map((text) => text.split(' ')[0]);
  assert.deepEqual(naming('a.test'), ['connect-src']);
  assert.deepEqual(naming('b.test'), ['script-src', 'style-src', 'img-src', 'media-src', 'font-src']);
  assert.deepEqual(naming('c.test'), ['frame-src']);
});

test('what is not an origin is ignored, with the reason', () => {
  const entries = [
    '*',
    'https:',
    'https://*',
    "'unsafe-eval'",
    'https://a.test; script-src *',
    'https://a.test *',
    7,
    null,
  ];
  const { origins, refusals } = readOrigins(
    { connectDomains: entries, frameDomains: 'x' },
    new URL('https://host.test'),
  );
  assert.deepEqual(origins, {});
  assert.equal(refusals.length, entries.length + 1);
  assert.equal(
    refusals[0],
    '"*" in connectDomains is ignored, since it is not an origin, such as https://example.com.',
  );
  assert.equal(refusals.at(-1), 'frameDomains is ignored, since it is not a list.');
});

test("the page's own address is refused, however it is spelled", () => {
  for (const entry of [
    'http://127.0.0.1:6274',
    'ws://localhost:6274/x',
    'http://127.0.0.1:*',
    'http://LOCALHOST:06274',
  ])
    assert.equal(allowed(entry, 'http://127.0.0.1:6274'), undefined, entry);
  for (const entry of ['https://app.host.test', 'http://app.host.test:80', 'https://*.host.test', 'wss://*.test:443'])
    assert.equal(allowed(entry, 'https://app.host.test'), undefined, entry);
  assert.deepEqual(allowed('http://127.0.0.1:3000', 'http://127.0.0.1:6274'), ['http://127.0.0.1:3000']);
  assert.deepEqual(allowed('https://api.host.test', 'https://app.host.test'), ['https://api.host.test']);
});
