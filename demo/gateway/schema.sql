create extension if not exists pg_trgm;
create schema gateway;

create table gateway.logins (
  token_hash text primary key,
  user_name text not null,
  purpose text not null check (purpose in ('browser', 'agent')),
  expires_at timestamptz not null
);

-- The tags indent JSON, so a search must match with or without the spaces around its punctuation.
create function gateway.folded(text) returns text language sql immutable parallel safe
return regexp_replace(lower($1), '\s*([][{}:,])\s*', '\1', 'g');

create table gateway.calls (
  tenant text collate "C" not null,
  id text collate "C" not null,
  session_id text collate "C" not null,
  client_name text not null,
  user_name text collate "C" not null,
  server text collate "C" not null,
  tool text collate "C" not null,
  read_only boolean not null,
  status text collate "C" not null,
  input text not null,
  output text not null,
  started_at timestamptz not null,
  duration_ms integer not null,
  tokens integer not null,
  is_structured boolean not null default false,
  rating text check (rating in ('good', 'bad')),
  comment text not null default '',
  rank text,
  author text,
  proposal jsonb,
  searchable text generated always as (gateway.folded(tool || E'\n' || input || E'\n' || output || E'\n' || comment)) stored
);

-- Made-up traffic: a call every two seconds up to now, 200 to a session, over two servers that both have "search".
-- The tenants use the same ids.
insert into gateway.calls
select
  tenant,
  'call-' || n,
  'session-' || (n - 1) / 200,
  (array['Claude Code', 'VS Code', 'Cursor'])[(n - 1) / 200 % 3 + 1],
  users[(n - 1) / 200 % 2 + 1],
  (array['docs', 'docs', 'shop', 'shop', 'shop'])[n % 5 + 1],
  (array['search', 'get_page', 'search', 'get_order', 'refund'])[n % 5 + 1],
  n % 5 < 4,
  case when n % 37 = 0 then 'failed' else 'completed' end,
  '{"ref":"' || letter || n || '"}',
  case when n % 37 = 0 then 'Upstream timed out' else '{"hits":' || n % 9 || '}' end,
  date_trunc('second', now()) - (size - n) * interval '2 seconds',
  20 + n % 1009 * 71 % 900,
  30 + n % 1013 * 17 % 400
from (values
  ('acme', 'R', array['alice', 'bob'], current_setting('gateway.size')::integer),
  ('globex', 'G', array['carol', 'dan'], 300)
) as tenants (tenant, letter, users, size), generate_series(1, size) as n;

-- Each tenant's newest call is the sample server's real, wrong answer, for an agent to fix.
update gateway.calls
set server = 'sample-shop', tool = 'quote_order', read_only = true, status = 'completed', is_structured = true,
  input = '{"items":[{"sku":"BEAN-250","quantity":3}]}', output = '{"subtotal":9,"shipping":4.5,"total":13.5}'
where started_at = date_trunc('second', now());

-- A real gateway would add to these two as it logs each call.
create table gateway.sessions as
select tenant, session_id as id, min(client_name) as client_name, string_agg(distinct server, ', ') as server,
  min(started_at) as started_at, max(started_at) as ended_at, count(*)::integer as calls, sum(tokens)::integer as tokens
from gateway.calls
group by tenant, session_id;

create table gateway.tools as select distinct tenant, server, tool from gateway.calls;

-- Each filter and each sort has an index in the list's order, so a page costs the same at any depth.
alter table gateway.calls add primary key (tenant, id);
create index on gateway.calls (tenant, started_at, id);
create index on gateway.calls (tenant, duration_ms, id);
create index on gateway.calls (tenant, tokens, id);
create index on gateway.calls (tenant, session_id, started_at, id);
create index on gateway.calls (tenant, tool, started_at, id);
create index on gateway.calls (tenant, server, started_at, id);
create index on gateway.calls (tenant, status, started_at, id);
create index on gateway.calls (tenant, rating, started_at, id) where rating is not null;
create index on gateway.calls using gin (searchable gin_trgm_ops);
create index on gateway.sessions (tenant, started_at, id);
