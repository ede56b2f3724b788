// The four queries behind the page's `source`.

/** Each part of a filter as SQL. `$` adds a parameter, and gives its placeholder. */
const CONDITIONS = {
  session: (id, $) => `session_id = ${$(id)}`,
  server: (name, $) => `server = ${$(name)}`,
  tool: (name, $) => `tool = ${$(name)}`,
  status: (status, $) => `status = ${$(status)}`,
  rating: (rating, $) => (rating === 'unrated' ? 'rating is null' : `rating = ${$(rating)}`),
  hint: (hint) => ({ readOnlyHint: 'read_only', destructiveHint: 'not read_only' })[hint] ?? 'false',
  search: (text, $) =>
    `(tool || ' ' || input || ' ' || output || ' ' || comment) ilike ${$(`%${text.trim().replace(/[\\%_]/g, '\\$&')}%`)}`,
  from: (time, $) => `started_at >= ${$(time)}`,
  to: (time, $) => `started_at < ${$(time)}`,
  cursor: (id, $) => `(started_at, id) < ((select started_at from gateway_calls where id = ${$(id)}), ${$(id)})`,
};

const MAX_COUNTED = 5000;
/** The search index needs three characters, one of them a letter or digit. Without it, this many calls are read for a page. */
const MAX_SCANNED = 20_000;
const NEWEST_FIRST = 'order by started_at desc, id desc';

const pageSize = (limit) => Math.max(1, Math.min(Math.floor(limit) || 100, 500));

const toCall = (row) => ({
  id: row.id,
  sessionId: row.session_id,
  clientName: row.client_name,
  server: row.server,
  toolName: row.tool,
  annotations: row.read_only ? { readOnlyHint: true } : { destructiveHint: true },
  input: row.input,
  result: { content: [{ type: 'text', text: row.output }], ...(row.status === 'failed' && { isError: true }) },
  startedAt: row.started_at,
  durationMs: row.duration_ms,
  tokens: row.tokens,
  meta: { user: row.user_name },
  review: { rating: row.rating, comment: row.comment, author: row.author },
});

/** To count a million rows would delay the first of them, so a filter that lets many through gets no total. */
async function countCalls(db, matching, values) {
  if (!matching) return (await db.query('select sum(calls)::integer as total from gateway_sessions')).rows[0].total;
  const sql = `select count(*)::integer as total from (select ${matching} limit ${MAX_COUNTED}) as found`;
  const [{ total }] = (await db.query(sql, values)).rows;
  return total < MAX_COUNTED ? total : undefined;
}

function matchingOf(query) {
  const values = [];
  const given = Object.keys(CONDITIONS).filter((part) => query[part]);
  const where = given.map((part) => CONDITIONS[part](query[part], (value) => `$${values.push(value)}`));
  return { matching: `from gateway_calls where ${where.join(' and ') || 'true'}`, values };
}

/** The time at which a search that no index serves must stop, if it would otherwise read too many calls. */
async function horizonOf(db, { search, ...others }) {
  if (!search || (search.trim().length > 2 && /[\p{L}\p{N}]/u.test(search))) return undefined;
  const { matching, values } = matchingOf(others);
  const { rows } = await db.query(
    `select started_at ${matching} ${NEWEST_FIRST} offset ${MAX_SCANNED} limit 1`,
    values,
  );
  return rows[0]?.started_at;
}

export async function listCalls(db, query) {
  const horizon = await horizonOf(db, query);
  const { matching, values } = matchingOf({ ...query, from: horizon ?? query.from });
  const isFiltered = Object.keys(CONDITIONS).some((part) => query[part]);
  const limit = pageSize(query.limit);
  const [{ rows }, total] = await Promise.all([
    db.query(`select * ${matching} ${NEWEST_FIRST} limit ${limit + 1}`, values),
    query.cursor || query.search ? undefined : countCalls(db, isFiltered ? matching : undefined, values),
  ]);
  if (horizon && !rows.length) {
    const message = `${MAX_SCANNED.toLocaleString('en')} calls were searched without a hit. Type three letters to search all.`;
    throw Object.assign(new Error(message), { status: 422 });
  }
  const calls = rows.slice(0, limit).map(toCall);
  return { calls, nextCursor: rows.length > limit || horizon ? calls.at(-1).id : null, total };
}

export async function getCall(db, id) {
  const { rows } = await db.query('select * from gateway_calls where id = $1', [id]);
  return rows.map(toCall)[0] ?? null;
}

export async function listSessions(db, { limit }) {
  const { rows } = await db.query(
    `select id, client_name as "clientName", server, started_at as "startedAt", ended_at as "endedAt", calls, tokens
     from gateway_sessions order by started_at desc limit ${pageSize(limit)}`,
  );
  return rows;
}

/** Says whether there is such a call. */
export async function saveReview(db, id, { rating, comment }, author) {
  const sql = 'update gateway_calls set rating = $2, comment = $3, author = $4 where id = $1 returning id';
  return (await db.query(sql, [id, rating, comment, rating || comment ? author : null])).rows.length > 0;
}
