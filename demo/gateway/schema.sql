create extension if not exists pg_trgm;

create table gateway_sessions (
  id text primary key,
  client_name text not null,
  server text not null,
  started_at timestamptz not null,
  ended_at timestamptz,
  calls integer not null,
  tokens integer not null
);

create table gateway_calls (
  id text collate "C" primary key,
  session_id text collate "C" not null,
  client_name text not null,
  user_name text not null,
  server text collate "C" not null,
  tool text collate "C" not null,
  read_only boolean not null,
  status text collate "C" not null,
  input text not null,
  output text not null,
  started_at timestamptz not null,
  duration_ms integer not null,
  tokens integer not null,
  rating text check (rating in ('good', 'bad')),
  comment text not null default '',
  author text
);

-- Made-up traffic: a call every two seconds up to now, 200 to a session, over two servers that both have "search".
insert into gateway_calls
select
  'call-' || n,
  'session-' || (n - 1) / 200,
  (array['Claude Code', 'VS Code', 'Cursor'])[(n - 1) / 200 % 3 + 1],
  (array['alice', 'bob', 'carol', 'dan'])[(n - 1) / 200 % 4 + 1],
  (array['docs', 'docs', 'shop', 'shop', 'shop'])[n % 5 + 1],
  (array['search', 'get_page', 'search', 'get_order', 'refund'])[n % 5 + 1],
  n % 5 < 4,
  case when n % 37 = 0 then 'failed' else 'completed' end,
  '{"ref":"R' || n || '"}',
  case when n % 37 = 0 then 'Upstream timed out' else '{"hits":' || n % 9 || '}' end,
  date_trunc('second', now()) - (current_setting('gateway.calls')::integer - n) * interval '2 seconds',
  20 + n % 1009 * 71 % 900,
  30 + n % 1013 * 17 % 400
from generate_series(1, current_setting('gateway.calls')::integer) as n;

insert into gateway_sessions
select session_id, min(client_name), string_agg(distinct server, ', '), min(started_at), max(started_at), count(*), sum(tokens)
from gateway_calls
group by session_id;

-- Each filter has an index in the list's order, so a page costs the same at any depth.
create index on gateway_calls (started_at, id);
create index on gateway_calls (session_id, started_at, id);
create index on gateway_calls (tool, started_at, id);
create index on gateway_calls (server, started_at, id);
create index on gateway_calls (status, started_at, id);
create index on gateway_calls (rating, started_at, id) where rating is not null;
create index on gateway_calls using gin ((tool || ' ' || input || ' ' || output || ' ' || comment) gin_trgm_ops);
create index on gateway_sessions (started_at);
