import { getInspector } from 'mcp-inspector-elements';
import { api, backend, sourceFor } from './source.js';

const FILTER_PARTS = ['session', 'server', 'tool', 'status', 'rating', 'hint', 'search', 'from', 'to'];

const $ = (selector) => document.querySelector(selector);
const provider = $('mcp-provider');
const inspector = getInspector('gateway');
let user;
let shownView;

/** The address owns the view, the filter and the open call. */
function route() {
  // Back must not bring up what the last user searched for.
  if (history.state?.user && history.state.user !== user?.name) history.replaceState(null, '', '/');
  if (user) history.replaceState({ user: user.name }, '');
  const [, section, id] = location.pathname.split('/');
  const view = !user ? 'login' : id ? 'call' : section || 'calls';
  if (view !== shownView) provider.replaceChildren(document.importNode($(`template#${view}`).content, true));
  shownView = view;
  for (const link of document.querySelectorAll('nav a'))
    link.ariaCurrent = link.pathname === `/${view}` ? 'page' : null;
  if (view === 'call') $('mcp-call').setAttribute('call-id', decodeURIComponent(id));
  if (view !== 'calls') return;
  const query = new URLSearchParams(location.search);
  const selected = query.get('call');
  const parts = Object.fromEntries([...query].filter(([part]) => FILTER_PARTS.includes(part)));
  Object.assign($('mcp-history'), { filter: { ...parts, meta: { user: query.get('user') } }, selected });
  const href = `/calls/${encodeURIComponent(selected)}`;
  Object.assign($('#permalink'), { hidden: !selected, href, textContent: `Link to ${selected}` });
}

function go(path, { meta, ...query } = {}, method = 'pushState') {
  const search = String(new URLSearchParams(Object.entries({ ...query, ...meta }).filter(([, value]) => value)));
  history[method](null, '', search ? `${path}?${search}` : path);
  route();
}

/** A new source clears the screen, and nothing of the last one stays in the browser. */
function show(signedIn) {
  user = signedIn;
  getInspector('gateway', { source: user ? sourceFor(user) : undefined });
  provider.setAttribute('actions', user?.mayReview ? 'rate copy export' : 'copy');
  $('nav').hidden = !user;
  $('#user').textContent = user ? `${user.name} at ${user.tenant}` : '';
  route();
}

async function logOut() {
  const mayLeave = await inspector.flush().then(
    () => true,
    (error) => confirm(`${error.message} Log out, and lose that?`),
  );
  if (!mayLeave) return;
  await api('logout', { method: 'POST' });
  show(null);
}

async function showAgentCommand() {
  const token = await api('agent-token', { user: user.name, method: 'POST' });
  const flags = `--records ${location.origin}/api/records --records-header 'Authorization: Bearer ${token}'`;
  $('#agent').textContent = `mcp-inspector-elements agent ${flags}`;
}

const reporting = (action) => async (event) => {
  $('#problem').hidden = true;
  try {
    await action(event);
  } catch (error) {
    Object.assign($('#problem'), { hidden: false, textContent: error.message });
  }
};

provider.addEventListener('mcp-filter-change', ({ detail: { filter } }) => {
  if (shownView !== 'calls') return;
  // Typing a search should not leave an entry for each letter.
  const isTyping = filter.search && new URLSearchParams(location.search).has('search');
  go('/calls', filter, isTyping ? 'replaceState' : 'pushState');
});
provider.addEventListener('mcp-call-select', ({ detail: { id } }) => {
  if (shownView === 'calls') go('/calls', { ...$('mcp-history').filter, call: id }, 'replaceState');
});
provider.addEventListener('mcp-session-select', (event) => {
  event.preventDefault();
  go('/calls', { session: event.detail.sessionId });
});
addEventListener('popstate', route);
addEventListener('click', (event) => {
  if (event.target.id === 'connect-agent') return reporting(showAgentCommand)();
  const link = event.target.closest('a');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.pathname);
});
addEventListener(
  'submit',
  reporting(async (event) => {
    event.preventDefault();
    show(await api('login', { method: 'POST', body: { name: event.submitter.value } }));
  }),
);
$('#logout').addEventListener('click', reporting(logOut));
backend.addEventListener('signed-out', ({ detail: name }) => name === user?.name && show(null));

await reporting(async () => show(await api('me')))();
