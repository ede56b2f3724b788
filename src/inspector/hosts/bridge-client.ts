import { BRIDGE_ROUTES, type Launch, SOCKET_PROTOCOL, type SourceNews } from '../../model/servers/bridge-protocol.js';
import type { FileNews, ProjectFiles } from '../../project/project-files.js';
import { remoteFiles } from '../../project/remote-files.js';
import type { HostFrame, OpenChannel } from '../../transport/links/channel.js';
import { attachHost, takeSaves } from './host.js';
import type { Inspector } from '../inspector.js';
import { SavedState } from '../workbench/saved-state.js';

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

async function ask(token: string, route: string, body?: object): Promise<unknown> {
  const init = {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify(body),
  };
  const response = await fetch(route, init).catch((cause: unknown) => Promise.reject(new Error(STOPPED, { cause })));
  if (!response.ok) throw new Error(response.status === 401 ? STALE : await response.text());
  return response.json();
}

const openSocket = (token: string, route: string): WebSocket =>
  new WebSocket(`ws://${location.host}${route}`, [SOCKET_PROTOCOL, token]);

function socketWatch(token: string): ProjectFiles['watch'] {
  return (listener) => {
    let socket: WebSocket;
    const listen = (): void => {
      let hasWorked = false;
      socket = openSocket(token, BRIDGE_ROUTES.watch);
      socket.onmessage = ({ data }: MessageEvent<string>) => {
        hasWorked = true;
        listener(JSON.parse(data) as FileNews);
      };
      socket.onclose = () => {
        listener({ stopped: 'The connection to the bridge broke.' });
        // Once is enough: the bridge is on this machine, and the next one has another token.
        if (hasWorked) listen();
      };
    };
    listen();
    return () => {
      socket.onclose = null;
      socket.close();
    };
  };
}

function hearSaves(inspector: Inspector, token: string): WebSocket {
  const socket = openSocket(token, BRIDGE_ROUTES.saves);
  // The tab that the user looked at last does the reruns, since a browser slows the others down.
  const lead = (): void => void (socket.readyState === WebSocket.OPEN && socket.send('lead'));
  addEventListener('focus', lead);
  socket.onmessage = ({ data }: MessageEvent<string>) => takeSaves(inspector, JSON.parse(data) as SourceNews);
  socket.onclose = () => {
    removeEventListener('focus', lead);
    takeSaves(inspector, { type: 'stopped', text: 'Saves are not watched: the connection to the bridge ended.' });
  };
  return socket;
}

function socketChannel(token: string, index: number): OpenChannel {
  return (onFrame) => {
    const socket = openSocket(token, `${BRIDGE_ROUTES.server}/${index}`);
    const opened = new Promise((resolve) => socket.addEventListener('open', resolve));
    const closed = new Promise<void>((resolve) => socket.addEventListener('close', () => resolve()));
    let isOver = false;
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const frame = JSON.parse(data) as HostFrame;
      if (frame.type === 'closed') isOver = true;
      onFrame(frame);
    });
    void closed.then(async () => {
      if (isOver) return;
      // A socket does not say why it failed, so a plain request finds out.
      const reason = await ask(token, BRIDGE_ROUTES.launch).then(
        () => 'The connection to the bridge broke.',
        (error: Error) => error.message,
      );
      onFrame({ type: 'closed', reason, unreachable: true, permanent: reason === STALE });
    });
    return {
      send: (frame) =>
        void opened.then(() => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame))),
      close() {
        isOver = true;
        socket.close();
        return closed;
      },
    };
  };
}

/** Joins the page to the `open` command that served it: its servers, and its project folder. */
export function connectBridge(inspector: Inspector, isOwn?: (project: Launch['project']) => boolean): void {
  let saves: WebSocket | undefined;
  const join = async (): Promise<void> => {
    const token = takeToken();
    const launch = (await ask(token, BRIDGE_ROUTES.launch)) as Launch;
    // Another project has taken the port. Its own page has its own store.
    if (isOwn?.(launch.project) === false) return location.reload();
    inspector.core.problem.value = undefined;
    if (saves) saves.onclose = null;
    saves?.close();
    saves = launch.servers.some(({ watch }) => watch) ? hearSaves(inspector, token) : undefined;
    await attachHost(inspector, {
      servers: launch.servers.map((server, index) => ({
        ...server,
        open: socketChannel(token, index),
        sourceAge: () => ask(token, `${BRIDGE_ROUTES.sourceAge}/${index}`) as Promise<number>,
      })),
      files: remoteFiles(launch.project, (request) => ask(token, BRIDGE_ROUTES.files, request), socketWatch(token)),
    });
  };
  join().catch(inspector.core.report);
  // Pasting the next launch's link into this tab changes only the fragment, and loads no page.
  addEventListener('hashchange', () => location.hash.includes('token=') && void join().catch(inspector.core.report));
}
