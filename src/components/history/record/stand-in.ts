import { html, nothing } from 'lit';
import { standInNote } from '../../../model/servers/stand-in.js';
import type { Call } from '../../../model/types.js';
import type { Servers } from '../../../inspector/servers/servers.js';
import { banner } from '../../widgets/notices.js';

/** For a record whose server is unknown: says which server reruns it, or asks. */
export function standInNotice(servers: Servers, { server, toolName }: Call): unknown {
  const candidates = servers.candidates(server, [toolName]);
  const [only, other] = candidates;
  if (!only) return nothing;
  if (!other) return server && server !== only.name ? banner('info', standInNote(server, only.name)) : nothing;
  const choices = candidates.map(
    (candidate) => html` <button @click=${() => servers.standIn(server, candidate)}>Use ${candidate.name}</button>`,
  );
  return banner(
    'info',
    html`${server ? `There is no server "${server}". ` : ''}Which one should rerun this?${choices}`,
  );
}
