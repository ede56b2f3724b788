import { html, nothing, type TemplateResult } from 'lit';
import { addedServersOf } from '../../../inspector/servers/added-servers.js';
import type { Inspector } from '../../../inspector/inspector.js';
import { viewRequestsOf } from '../../../inspector/workbench/view-requests.js';
import { currentFault } from '../../../inspector/servers/server-alerts.js';
import type { Server, ServerFault } from '../../../inspector/servers/server.js';
import type { ConnectionFault } from '../../../model/servers/connection-error.js';
import { clock } from '../../base/clock.js';
import { icon } from '../icons.js';
import { dot } from '../status-dot.js';

export const FAULT_TITLES: Record<ConnectionFault, string> = {
  'no-servers': 'No servers configured',
  unreachable: 'Server unreachable',
  'handshake-failed': 'Handshake failed',
  'invalid-response': 'Invalid response',
};

const DOTS = { connected: 'ok', connecting: 'busy', failed: 'failed', disconnected: 'idle' } as const;

export function isSigningIn({ value: { signIns, status } }: Server): boolean {
  return Boolean(signIns) && status.startsWith('connect');
}

export const statusOf = (server: Server): string =>
  isSigningIn(server) ? 'waiting for sign-in' : server.isSilent ? 'not answering' : server.value.status;

export const serverDot = (server: Server): TemplateResult =>
  dot(server.isSilent ? 'cancelled' : DOTS[server.value.status], statusOf(server));

/** The line of a fault's message that says most. A crash's own error comes after our words about it. */
export function causeOf({ message }: { message: string }): string {
  const lines = message.split('\n');
  return lines.find((line) => /^\W*\w*(Error|Exception)\b/.test(line)) ?? lines[0] ?? '';
}

export const isInTrouble = (server: Server): boolean => Boolean(currentFault(server));

export function nearestBanners(node: Node): HTMLElementTagNameMap['mcpi-server-banners'] | undefined {
  const root = node.getRootNode();
  if (!(root instanceof ShadowRoot)) return undefined;
  const holder = root.querySelector('mcpi-notices')?.shadowRoot ?? root;
  return holder.querySelector('mcpi-server-banners') ?? nearestBanners(root.host);
}

/** Starts, restarts or reconnects a server, or asks for the secrets that it lacks. */
export function connectButton(inspector: Inspector, server: Server, look = '', showsName = false): TemplateResult {
  const isIdle = server.value.status === 'disconnected';
  const [first, again] = server.isRestartable ? ['Start', 'Restart'] : ['Connect', 'Reconnect'];
  const action = isIdle ? first : again;
  const connect = ({ currentTarget }: Event): void => {
    const banners = nearestBanners(currentTarget as Node);
    const reconnect = (): void => server.reconnect();
    if (!inspector.use(addedServersOf).lacksSecrets(server))
      return banners ? banners.confirmStop(server, action, reconnect) : reconnect();
    const { serverForm } = inspector.use(viewRequestsOf);
    if (serverForm.isHandled.value) serverForm.request = { server };
    else banners?.openForm(server);
  };
  const [name, isIcon] = [`${action} ${server.name}`, look.includes('square')];
  return html`<button class=${look} aria-label=${name} data-tip=${isIcon ? name : nothing} @click=${connect}>
    ${icon(isIdle ? 'play' : 'rerun')}${isIcon ? nothing : html`<span class="clip">${showsName ? name : action}</span>`}
  </button>`;
}

const now = clock(500);

/** Kept out of the alert around it, which would otherwise be read aloud every second. */
export function countdown({ value: { retryAt, status, isDown } }: Server): TemplateResult {
  const wait = retryAt && `Retrying in ${Math.max(1, Math.ceil((retryAt - now()) / 1000))} s`;
  const text = wait || (isDown && status === 'connecting' ? 'Retrying…' : nothing);
  return html`<span class="muted" role="timer" aria-live="off">${text}</span>`;
}

/** The correlation id, which leads to its entry where the page has a log. */
export function logLink(inspector: Inspector, { logId: id }: ServerFault): TemplateResult {
  const { logEntry } = inspector.use(viewRequestsOf);
  if (!logEntry.isHandled.value) return html`<code class="muted" aria-live="off">${id}</code>`;
  return html`<button aria-live="off" @click=${() => (logEntry.request = { id })}>
    Log entry <code>${id}</code>
  </button>`;
}
