import { BRIDGE_PATH, type HostMessage, type ProjectDescription, SOCKET_PROTOCOL } from '../../host/protocol.js';
import type { Inspector } from '../inspector.js';
import { SavedState } from '../workbench/saved-state.js';
import { HostClient } from './host-client.js';

type InspectorFor = (project: ProjectDescription) => Inspector | undefined;

const HOW_TO_RECONNECT =
  'Your history is still here. To reconnect, run "mcp-inspector-elements open" in the project and open the link that it prints.';
const STOPPED = `The "open" command that served this page is not running. ${HOW_TO_RECONNECT}`;
const STALE = `This tab lacks the token of the "open" command that is running now. ${HOW_TO_RECONNECT}`;

/** Moves the token from the address bar, where history and screenshots would keep it, into the tab's storage. */
export function takeToken(): string {
  const tab = new SavedState('sessionStorage', 'mcp-inspector-bridge');
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given && tab.set('token', given)) history.replaceState(null, '', location.pathname + location.search);
  return given ?? tab.get('token') ?? '';
}

/** Says why the bridge cannot be used, if it cannot. A WebSocket that fails gives no reason. */
const diagnose = (token: string): Promise<string | undefined> =>
  fetch(BRIDGE_PATH, { headers: { authorization: `Bearer ${token}` } }).then(
    (response) => (response.ok ? undefined : response.status === 401 ? STALE : response.text()),
    () => STOPPED,
  );

/**
 * Connects to the one launch of `open` that has this token, so that nothing meant for one project reaches the next on
 * its port. After a break, the page's next message opens a new socket.
 */
async function connectLaunch(token: string, inspectorFor: InspectorFor): Promise<void> {
  let socket: Promise<WebSocket> | undefined;
  const client = new HostClient((message) => {
    // `client.disconnected` passes a failure on.
    void Promise.allSettled([(socket ??= openSocket()).then((open) => open.send(JSON.stringify(message)))]);
  }, inspectorFor);

  function fail(reason: string): Error {
    socket = undefined;
    client.disconnected(reason, reason === STALE);
    return new Error(reason);
  }

  async function openSocket(): Promise<WebSocket> {
    // Asked first, since browsers delay every new WebSocket once several have failed.
    const fault = await diagnose(token);
    if (fault) throw fail(fault);
    return new Promise((resolve, reject) => {
      const opening = new WebSocket(`ws://${location.host}${BRIDGE_PATH}`, [SOCKET_PROTOCOL, token]);
      opening.onopen = () => resolve(opening);
      opening.onmessage = ({ data }: MessageEvent<string>) => client.receive(JSON.parse(data) as HostMessage);
      opening.onclose = async () => reject(fail((await diagnose(token)) ?? 'The connection to the bridge broke.'));
    });
  }

  await (socket = openSocket());
}

/** Joins the page to the `open` command that served it: its servers, and its project folder. */
export function connectBridge(inspector: Inspector, isOwn?: (project: ProjectDescription) => boolean): void {
  const inspectorFor: InspectorFor = (project) => {
    // Another project has taken the port. Its own page has its own store.
    if (isOwn?.(project) === false) return void location.reload();
    inspector.core.problem.value = undefined;
    return inspector;
  };
  const tokens = new Set<string>();
  const connect = (): void => {
    const token = takeToken();
    if (tokens.has(token)) return;
    tokens.add(token);
    connectLaunch(token, inspectorFor).catch((error: unknown) => {
      tokens.delete(token);
      inspector.core.report(error);
    });
  };
  connect();
  // Pasting the next launch's link into this tab changes only the fragment, and loads no page.
  addEventListener('hashchange', () => location.hash.includes('token=') && connect());
}
