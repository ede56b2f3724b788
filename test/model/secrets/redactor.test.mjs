import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redactor } from '../../../src/model/secrets/redactor.ts';
import { publicUrl } from '../../../src/model/servers/redact.ts';
import { redactMessage } from '../../../src/transport/wire/redact-message.ts';

const SHORT = { '"': '\\"', '\\': '\\\\', '/': '\\/', '\n': '\\n', '\t': '\\t' };
const hex = (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0');
const spellings = (unit) => [
  JSON.stringify(unit).slice(1, -1),
  SHORT[unit] ?? unit,
  `\\u${hex(unit)}`,
  `\\u${hex(unit).toUpperCase()}`,
];
/** The inside of a JSON string, with each character in one of its spellings. */
const escapeJson = (text, picks) => text.replace(/[^]/g, (unit, index) => spellings(unit)[picks[index % picks.length]]);
const INNERMOST = [
  (text) => text,
  encodeURIComponent,
  (text) => new URLSearchParams({ k: text }).toString().slice(2),
  (text) => text.replace(/[&<>"']/g, (char) => ({ '&': '&amp;', '<': '&lt;' })[char] ?? `&#${char.charCodeAt(0)};`),
];

test('a secret is hidden however it is escaped, and nothing else changes', () => {
  const aSecret = fc
    .array(fc.constantFrom(...'aZ7nu"\\/&<\'% +=\n\tüß€😀'), { minLength: 6, maxLength: 24 })
    .map((chars) => `k${chars.join('')}9`);
  const layers = fc.array(fc.array(fc.nat(3), { minLength: 1, maxLength: 7 }), { minLength: 1, maxLength: 3 });
  const frames = [
    (text) => `{"jsonrpc":"2.0", "id":1,"error":{"code":-1,"message":"\\u0042ad: ${text} !"}}`,
    (text) => `{"id":1,"result":{"2":1.0,"1":9007199254740993,"a":"\\/","a":"${text}"} ,"jsonrpc":"2.0"}`,
    (text) => `{"jsonrpc":"2.0","method":"notifications/progress","params":{"${text}":["${text}"]}}`,
    (text) => `Error: "${text}" was refused`,
  ];
  fc.assert(
    fc.property(
      aSecret,
      fc.constantFrom(...INNERMOST),
      layers,
      fc.constantFrom(...frames),
      (secret, encode, picks, frame) => {
        const redact = redactor({ named: [['API_TOKEN', secret]] });
        assert.equal(redactMessage(frame(picks.reduce(escapeJson, encode(secret))), redact), frame('[hidden]'));
      },
    ),
    { numRuns: 1000, seed: 14 },
  );
});

const result = (text) => JSON.stringify({ jsonrpc: '2.0', id: 1, result: { content: [{ type: 'text', text }] } });
const error = (message) => JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code: -1, message } });
const named = (values) => ({ named: Object.entries(values) });

for (const [what, settings, secret] of [
  ['a password input in args', { args: ['opensesame'], secrets: ['opensesame'] }, 'opensesame'],
  ['a flag', { args: ['--api-key', 'opensesame'] }, 'opensesame'],
  ['a flag with its value', { args: ['--dbPassword=open sesame'] }, 'open sesame'],
  ['a header in args', { args: ['--header', 'Authorization: Bearer abc.def'] }, 'abc.def'],
  ["Docker's -e", { args: ['run', '-e', 'PGPASSWORD=hunter2!'] }, 'hunter2!'],
  ['an inherited variable', { inherited: { SHOP_TOKEN: 'shop-4711' } }, 'shop-4711'],
  ["a DSN's password", named({ DATABASE_URL: 'postgres://app:p%40ss-word@db/shop' }), 'p@ss-word'],
  ["an inherited DSN's password", { inherited: { DB: 'redis://:p@ss/word@db:6379' } }, 'p@ss/word'],
  ['a DSN in args', { args: ['postgres://app:hunter2@db/shop'] }, 'hunter2'],
  ['a connection string', named({ DB: 'Server=db;User Id=app;Password=hunter2;' }), 'hunter2'],
  ['JSON in a variable', named({ ACCOUNT: '{"private_key":"line one\\nline two"}' }), 'line one\nline two'],
  ["a key in a URL's path", { url: 'https://example.com/mcp/sk-9f8e7d6c5b4a/sse' }, 'sk-9f8e7d6c5b4a'],
  ["a key in a URL's query", { url: 'https://example.com/mcp?api_key=a%2Bb%2Fc%3D1' }, 'a+b/c=1'],
  ["a Basic header's password", named({ Authorization: `Basic ${btoa('app:hunter2')}` }), 'hunter2'],
  ['a random value under any name', named({ STRIPE: 'sk_4eC39HqLyjWDarjtT1zdp7dc' }), 'sk_4eC39HqLyjWDarjtT1zdp7dc'],
]) {
  test(`${what} is hidden in results and errors`, () => {
    for (const frame of [result, error]) {
      assert.equal(redactMessage(frame(`It is ${secret}.`), redactor(settings)), frame('It is [hidden].'));
    }
  });
}

test('harmless settings are left alone everywhere', () => {
  const values = {
    PORT: '3000',
    TIMEOUT: '300000',
    MAX_TOKENS: '100000',
    NODE_ENV: 'production',
    STAGE: 'staging',
    DATA: '/srv/shop/data',
    STORE: 'C:\\shop\\data',
    PWD: '/home/ada/shop',
    GOOGLE_APPLICATION_CREDENTIALS: '/etc/shop/account.json',
    TOKEN_FILE: 'run/token.txt',
    SORT_KEY: 'created_at',
    AUTH_PROVIDER: 'google',
    AWS_REGION: 'us-east-1',
    GIT_AUTHOR_NAME: 'Ada Lovelace',
    API: 'https://api.example.com/v2/shop-2024',
    'Content-Type': 'application/json',
  };
  const redact = redactor({ ...named(values), inherited: values, args: ['--root', values.DATA, 'server.js'] });
  const text = `${Object.values(values).join(' ')} server.js`;
  for (const line of [text, result(text), error(text)]) assert.equal(redactMessage(line, redact), line);
});

test('a value that may be a secret is hidden in errors and logs, and kept in results', () => {
  const redact = redactor(named({ TENANT: 'acme-7731', POSTGRES_PASSWORD: 'postgres' }));
  const text = 'acme-7731 on postgres';
  const failed = (text) => result(text).replace('"content"', '"isError":true,"content"');
  const logged = (data) => JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params: { data } });
  const batch = (text) => `[${error(text)}]`;
  for (const frame of [error, failed, logged, batch, String]) {
    assert.equal(redactMessage(frame(text), redact), frame('[hidden] on [hidden]'));
  }
  assert.equal(redactMessage(result(text), redact), result(text));
});

test('hiding leaves JSON valid', () => {
  const redact = redactor({ secrets: ['482913', 'nothing', 'a","b":"c'] });
  assert.equal(redact('{"pin":482913,"n":14829130}'), '{"pin":"[hidden]","n":14829130}');
  for (const json of ['["\\nothing"]', '{"x":"a","b":"c"}']) assert.equal(redact(json), json);
});

test('each line of a secret is hidden, since stderr comes a line at a time', () => {
  const redact = redactor(named({ PRIVATE_KEY: 'first-half\r\nsecond-half' }));
  assert.deepEqual(
    ['key: first-half', 'second-half'].map((line) => redact(line)),
    ['key: [hidden]', '[hidden]'],
  );
});

test('a URL is shown without its keys, and with the rest of its path', () => {
  assert.equal(publicUrl('https://a:b@example.com/s/9f8e7d6c5b4a3210/mcp?k=1'), 'https://example.com/s/[hidden]/mcp');
  for (const path of ['v1/mcp', 'shop-server-2024/mcp', '@team/sequentialThinking', '2025-06-18/s3_tools.v2']) {
    assert.equal(publicUrl(`https://example.com/${path}`), `https://example.com/${path}`);
  }
});

const ENCODINGS = {
  base64: (bytes) => bytes.toString('base64'),
  base64url: (bytes) => bytes.toString('base64url'),
  'wrapped base64': (bytes) => bytes.toString('base64').replace(/.{76}/g, '$&\n'),
  hex: (bytes) => bytes.toString('hex'),
};

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`a secret cannot be read back from ${name}, whatever is encoded with it`, () => {
    const aSecret = fc.string({ unit: 'grapheme-ascii', minLength: 4, maxLength: 90 }).map((text) => `k${text}9`);
    const filler = fc.nat(400).map((length) => '.'.repeat(length));
    fc.assert(
      fc.property(aSecret, filler, filler, (secret, before, after) => {
        const sent = result(encode(Buffer.from(before + secret + after)));
        const { text } = JSON.parse(redactMessage(sent, redactor({ secrets: [secret] }))).result.content[0];
        const pieces = text.replaceAll('\n', '').split('[hidden]');
        assert.ok(pieces.length > 1);
        const room = pieces.join('').length * (name === 'hex' ? 4 : 6);
        assert.ok(room <= (before.length + after.length) * 8 + 24, 'Nothing but its edges is left');
      }),
      { numRuns: 300, seed: 22 },
    );
  });
}

test('a file that holds a secret stays valid base64 of the same size', () => {
  const lines = 'PORT=1\n'.repeat(60);
  const blob = btoa(`${lines}TOKEN=opensesame\n${lines}`);
  const line = JSON.stringify({ jsonrpc: '2.0', id: 1, result: { contents: [{ uri: 'file:///.env', blob }] } });
  const file = atob(JSON.parse(redactMessage(line, redactor({ secrets: ['opensesame'] }))).result.contents[0].blob);
  assert.equal(file.length, atob(blob).length);
  assert.ok(file.startsWith(lines) && file.endsWith(lines) && !/pensesam/.test(file));
});

test('a short secret is hidden where it is a word of its own, also in Basic credentials', () => {
  const redact = redactor(named({ DB_PASSWORD: 'tiger', PIN: '4821', URL: 'redis://app:x9!@db' }));
  for (const frame of [result, error]) {
    const text = `scott:tiger@db, 4821. x9! Basic ${btoa('scott:tiger')} 7469676572`;
    assert.equal(
      redactMessage(frame(text), redact),
      frame('scott:[hidden]@db, [hidden]. [hidden] Basic [hidden] [hidden]'),
    );
    const harmless = frame(`tigers 14821 4821.5 4821-03-01 ${btoa('two tigers')}`);
    assert.equal(redactMessage(harmless, redact), harmless);
  }
  assert.equal(redact('{"pin":4821,"total":4821}'), '{"pin":"[hidden]","total":4821}');
});

test('a short secret never changes the structure of a message', () => {
  const redact = redactor(named({ PIN: '123', PASSWORD: 'text', SECRET: '2.0' }));
  for (const line of [
    result('Hello').replace('"id":1', '"id":123'),
    '{"jsonrpc":"2.0","id":"123","method":"ping"}',
    '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":123,"progress":123}}',
  ])
    assert.equal(redactMessage(line, redact), line);
});

test('a switch, a stock word and a password that is also a public name are no secrets', () => {
  const values = { USE_TOKEN: 'true', SECRET: '1', DB_PASSWORD: 'root', GROUP_KEY: 'name', DB: 'mysql://shop:shop@db' };
  const line = result('true 1 root name shop');
  assert.equal(redactMessage(line, redactor(named(values))), line);
});
