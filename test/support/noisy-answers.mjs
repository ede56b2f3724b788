import { iso, json, structured, text } from './answers.mjs';

const DAY = 86_400_000;
const USERS = ['6f1c2b9e-3a47-4d10-9c55-0e8d7a21b3c4', 'c02d9f71-58be-4e63-a1f0-7b3e9d4c6a85'];
const ROWS = [
  { name: 'ada', score: 7 },
  { name: 'bo', score: 12 },
  { name: 'cy', score: 30 },
];
const NANO = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-';
const wrapped = (words) => ({ ...text(words), structuredContent: { result: words } });

/**
 * Servers' answers with each kind of noise. `serve` takes a source of chance, the time, and the name of a bug to put in.
 * No bug can be mistaken for the noise.
 */
export const NOISY = {
  'a trace id and a timing': {
    bugs: ['number', 'prefix', 'null', 'short', 'text'],
    serve({ word, pick }, _time, bug) {
      const traceId = { prefix: `zz_${word(6)}`, null: null, short: 'tr_0' }[bug];
      const data = {
        traceId: traceId === undefined ? `tr_${word(6)}` : traceId,
        tookMs: pick([4, 5, 6]),
        total: bug === 'number' ? 3 : 2,
      };
      return bug === 'text' ? { ...text('[object Object]'), structuredContent: data } : structured(data);
    },
  },
  'Markdown with a footer': {
    bugs: ['word', 'beside', 'line'],
    serve: ({ word, pick }, time, bug) =>
      text(
        `# ${bug === 'word' ? 'Closed' : 'Open'} orders\n\n- one\n${bug === 'line' ? '' : '- two\n'}\nSaved page-${iso(time).replace(/[:.]/g, '-')}.yml\n` +
          `_Generated in ${pick([2, 3, 11])} ms (${bug === 'beside' ? 'response' : 'request'} req_${word(6)})_`,
      ),
  },
  'an expiry': {
    bugs: ['two days', 'seconds'],
    serve: (_chance, time, bug) =>
      json({
        validUntil: bug === 'seconds' ? Math.floor(time / 1000) + 86_400 : iso(time + (bug ? 2 : 1) * DAY),
        due: '2026-06-01T09:00:00Z',
      }),
  },
  'lasting UUIDs beside a fresh one': {
    bugs: ['another user', 'an old id', 'two places'],
    serve({ uuid }, _time, bug) {
      const id = bug === 'an old id' ? USERS[0] : uuid();
      const rows = [
        { id: USERS[1], user_id: USERS[0] },
        { id, user_id: USERS[bug === 'another user' ? 1 : 0] },
      ];
      return structured({ rows, url: `https://shop.test/orders/${bug === 'two places' ? uuid() : id}/items` });
    },
  },
  'rows in any order, and a float': {
    bugs: ['row', 'sum', 'dropped', 'doubled'],
    serve({ shuffled, pick }, _time, bug) {
      const rows =
        { row: ROWS.with(1, { name: 'bo', score: 13 }), dropped: ROWS.slice(1), doubled: [...ROWS, ROWS[0]] }[bug] ??
        ROWS;
      return structured({ rows: shuffled(rows), sum: bug === 'sum' ? 0.7 : pick([0.6, 0.6000000000000001]) });
    },
  },
  'a hash and its start': {
    bugs: ['short hash', 'files'],
    serve({ word }, _time, bug) {
      const hash = word(40);
      return structured({
        hash,
        shortHash: bug === 'short hash' ? word(7) : hash.slice(0, 7),
        files: bug === 'files' ? 2 : 1,
      });
    },
  },
  'lines in any order': {
    bugs: ['status', 'dropped'],
    serve({ shuffled, word }, _time, bug) {
      const lines = ['a', 'b', 'c', 'd'].map(
        (page) => `[GET] /${page} => ${bug === 'status' && page === 'c' ? 500 : 200} (${word(8)})`,
      );
      return text(['### Requests', ...shuffled(lines.slice(bug === 'dropped' ? 1 : 0)), '', 'Done.'].join('\n'));
    },
  },
  "Python's wrapped JSON": {
    bugs: ['total', 'swap'],
    serve: ({ uuid }, time, bug) =>
      wrapped(
        JSON.stringify({
          total: bug === 'total' ? 3 : 2,
          request: uuid(),
          at: time / 1000,
          tags: bug === 'swap' ? ['b', 'a'] : ['a', 'b'],
        }),
      ),
  },
  'ids of many alphabets': {
    bugs: ['kind', 'one for two'],
    serve({ word, random }, _time, bug) {
      const [first, second] = [word(21, NANO), word(21, NANO)];
      const token = btoa(String.fromCharCode(...Array.from({ length: 16 }, () => random() * 256)));
      const pid = 1000 + Math.floor(random() * 60_000);
      return text(
        `${bug === 'kind' ? 'Deleted' : 'Created'} **${first}** and ${bug === 'one for two' ? first : second}, etag ${token}, pid ${pid}`,
      );
    },
  },
  'an object keyed by fresh ids': {
    bugs: ['title'],
    serve({ uuid }, _time, bug) {
      const cards = [bug ? 'Z' : 'A', 'B'].map((title) => [uuid(), { title }]);
      return json({ cards: Object.fromEntries(cards) });
    },
  },
};
