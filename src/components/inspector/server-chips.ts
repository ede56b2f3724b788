import { html, nothing } from 'lit';
import type { Inspector } from '../../inspector/inspector.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import { connectButton, isInTrouble, serverDot } from '../widgets/servers/server-status.js';
import { icon } from '../widgets/icons.js';

/** The selected tool's server, and with several servers a count that shows trouble with any of them. */
export function serverChips(inspector: Inspector, scope: string | undefined, showServers: () => void): unknown {
  const servers = inspector.use(serversOf);
  const all = servers.within(scope);
  const server =
    servers.find(scope ?? inspector.use(workbenchOf).tool.value?.server) ?? all.find(({ live }) => live) ?? all[0];
  if (!server) return nothing;
  const failing = all.filter(isInTrouble).length;
  const count = failing
    ? html`${icon('warning')} ${failing} of ${all.length} failing`
    : `${all.filter(({ live }) => live).length} of ${all.length} connected`;
  return html`<div class="chip">
    ${serverDot(server)}<span class="clip">${server.name}</span>${connectButton(inspector, server, 'quiet')}
    ${
      all.length > 1
        ? html`<button class="quiet ${failing ? 'trouble' : ''}" data-tip="Show the servers" @click=${showServers}>
            ${count}
          </button>`
        : nothing
    }
  </div>`;
}
