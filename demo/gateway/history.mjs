// The queries behind the page's `source`. Each is limited to the user's tenant.

export const refusal = (status, message) => Object.assign(new Error(message), { status });

/** Each part of a filter as SQL. `$` adds a parameter, and gives its placeholder. */
const CONDITIONS = {
  session: (id, $) => `session_id = ${$(id)}`,
  server: (name, $) => `server = ${$(name)}`,
  tool: (name, $) => `tool = ${$(name)}`,
  status: (status, $) => `status = ${$(status)}`,
  rating: (rating, $) => (rating === 'unrated' ? 'rating is null' : `rating = ${$(rating)}`),
  hint: (hint) => (hint === 'readOnlyHint' ? 'read_only' : hint === 'destructiveHint' ? 'not read_only' : 'false'),
  search: (text, $) =>
    `searchable like '%' || gateway.folded(${$(
      String(text)
        .trim()
        .replace(/[\\%_]/g, '\\$&'),
    )}) || '%'`,
  from: (time, $) => `started_at >= ${$(time)}`,
  to: (time, $) => `started_at < ${$(time)}`,
  meta: ({ user, ...others }, $) => (Object.keys(others).length ? 'false' : `user_name = ${$(user)}`),
};
const SORT_COLUMNS = new Map(Object.entries({ durationMs: 'duration_ms', tokens: 'tokens' }));
const MAX_COUNTED = 5000;

const pageSize = (limit) => Math.max(1, Math.min(Math.floor(limit) || 100, 1000));
const isReview = (review) => ['good', 'bad', null].includes(review?.rating) && typeof review.comment === 'string';

/** A list needs no results. */
const toListed = (row) => ({
  id: row.id,
  sessionId: row.session_id,
  clientName: row.client_name,
  server: row.server,
  toolName: row.tool,
  annotations: row.read_only ? { readOnlyHint: true } : { destructiveHint: true },
  input: row.input,
  preview: row.output.slice(0, 120),
  status: row.status,
  failure: row.status === 'failed' ? 'tool-error' : undefined,
  startedAt: row.started_at.toISOString(),
  durationMs: row.duration_ms,
  tokens: row.tokens,
  meta: { user: row.user_name },
  review: { rating: row.rating, comment: row.comment, rank: row.rank, author: row.author },
  proposal: row.proposal,
});

const toResult = ({ output, is_structured, status }) => ({
  content: [{ type: 'text', text: output }],
  ...(is_structured && { structuredContent: JSON.parse(output) }),
  ...(status === 'failed' && { isError: true }),
});

function matching(tenant, filter = {}) {
  const values = [tenant];
  const $ = (value) => `$${values.push(value)}`;
  const given = Object.keys(CONDITIONS).filter((part) => filter[part]);
  const where = ['tenant = $1', ...given.map((part) => CONDITIONS[part](filter[part], $))].join(' and ');
  return { calls: `gateway.calls where ${where}`, values, $, isFiltered: given.length > 0 };
}

/** To count a million rows would delay the first of them, so a filter that lets many through gets no total. */
async function countCalls(db, { calls, values, isFiltered }) {
  const sql = isFiltered
    ? `select nullif(count(*), ${MAX_COUNTED})::integer as total from (select from ${calls} limit ${MAX_COUNTED}) as found`
    : 'select sum(calls)::integer as total from gateway.sessions where tenant = $1';
  return (await db.query(sql, values)).rows[0].total;
}

async function listCalls(db, tenant, { filter = {}, sort, cursor, limit }) {
  const { calls, values, $ } = matching(tenant, filter);
  const column = SORT_COLUMNS.get(sort?.by) ?? 'started_at';
  const [order, beyond] = sort?.order === 'asc' ? ['asc', '>'] : ['desc', '<'];
  // The cursor holds the last row's place, so it still works if that row is deleted.
  const after = cursor ? `and (${column}, id) ${beyond} (${$(cursor[0])}, ${$(cursor[1])})` : '';
  const size = pageSize(limit);
  const [{ rows }, total] = await Promise.all([
    db.query(
      `select *, ${column}::text as place from ${calls} ${after} order by ${column} ${order}, id ${order} limit ${size + 1}`,
      values,
    ),
    cursor || filter.search ? undefined : countCalls(db, matching(tenant, filter)),
  ]);
  const last = rows.length > size ? rows[size - 1] : undefined;
  return { calls: rows.slice(0, size).map(toListed), nextCursor: last && [last.place, last.id], total };
}

async function listSessions(db, tenant, { cursor, limit }) {
  const { rows } = await db.query(
    `select id, client_name as "clientName", server, started_at as "startedAt", ended_at as "endedAt", calls, tokens,
       started_at::text as place, (select count(*)::integer from gateway.sessions where tenant = $1) as total
     from gateway.sessions where tenant = $1 and (started_at, id) < ($2, $3)
     order by started_at desc, id desc limit ${pageSize(limit)}`,
    [tenant, ...(cursor ?? ['infinity', ''])],
  );
  const last = rows.length === pageSize(limit) ? rows.at(-1) : undefined;
  return { sessions: rows, nextCursor: last && [last.place, last.id], total: rows[0]?.total };
}

/** The percentiles are exact. Counting each duration is far cheaper than sorting every call. */
async function stats(db, tenant, { filter }) {
  const { calls, values } = matching(tenant, filter);
  const { rows } = await db.query(
    `with counted as (
       select server, tool, duration_ms, count(*) as calls, count(*) filter (where status = 'failed') as failures, sum(tokens) as tokens
       from ${calls} group by server, tool, duration_ms
     ), ranked as (
       select *, sum(calls) over (partition by server, tool order by duration_ms) / sum(calls) over (partition by server, tool) as share
       from counted
     )
     select server, tool as "toolName", sum(calls)::integer as calls, sum(failures)::integer as failures, sum(tokens)::float8 as tokens,
       min(duration_ms) filter (where share >= 0.5) as "p50Ms", min(duration_ms) filter (where share >= 0.95) as "p95Ms"
     from ranked group by server, tool`,
    values,
  );
  return rows;
}

/** One user's view of the history, in the shape of a source. */
export function historyOf(db, { name, tenant, mayReview }, onChange) {
  const getCall = async (id) => {
    const { rows } = await db.query('select * from gateway.calls where tenant = $1 and id = $2', [tenant, id]);
    return rows.map((row) => ({ ...toListed(row), result: toResult(row) }))[0] ?? null;
  };
  return {
    getCall,
    listCalls: (request) => listCalls(db, tenant, request),
    listSessions: (request) => listSessions(db, tenant, request),
    stats: (request) => stats(db, tenant, request),
    async facets() {
      const { rows } = await db.query('select server, tool from gateway.tools where tenant = $1', [tenant]);
      return { tools: rows.map(({ tool }) => tool), servers: rows.map(({ server }) => server) };
    },
    async saveReview(id, review, { previous }) {
      // The page hides its buttons from a viewer, but only the backend can enforce that.
      if (!mayReview) throw refusal(403, 'A viewer may not review.');
      if (![review, previous].every(isReview))
        throw refusal(400, 'A review needs a rating (good, bad or null) and a comment.');
      // One statement checks and writes. A new rating closes the proposal, and a mere move keeps the author.
      const { rows } = await db.query(
        `update gateway.calls set rating = $3, comment = $4, rank = $5,
           proposal = case when rating is not distinct from $3 then proposal end,
           author = case when (rating, comment) is not distinct from ($3, $4) then author when $3 is not null or $4 <> '' then $6 end
         where tenant = $1 and id = $2 and (rating, comment) is not distinct from ($7, $8) returning id`,
        [tenant, id, review.rating, review.comment, review.rank ?? null, name, previous.rating, previous.comment],
      );
      if (!rows.length)
        throw (await getCall(id))
          ? refusal(409, 'Someone else changed this review.')
          : refusal(404, 'There is no such call.');
      onChange();
    },
    async saveProposal(id, proposal) {
      const sql = `update gateway.calls set proposal = $3 where tenant = $1 and id = $2 and rating = 'bad' returning id`;
      if (!(await db.query(sql, [tenant, id, proposal])).rows.length) throw refusal(409, 'That call is not flagged.');
      onChange();
    },
  };
}
