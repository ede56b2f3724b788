import { html, nothing } from 'lit';
import { standInNote } from '../../../model/policy/pick-server.js';
import type { Call } from '../../../model/types.js';
import type { Servers } from '../../../inspector/servers/servers.js';
import { derived } from '../../../util/signals.js';
import { banner } from '../../widgets/notices.js';

/** For a record whose server is unknown: says which server reruns it, or why none does, or asks. */
export function standInNotice(servers: Servers, { server: name, toolName }: Call): unknown {
  if (name && derived(() => servers.find(name))) return nothing;
  const { server, obstacle, choices } = servers.route(name, [toolName]);
  // A server that has not reported its name yet may be the record's own.
  const isOther = name && name !== server?.name && (server?.target.name ?? server?.value.info);
  if (server) return isOther ? banner('info', standInNote(name, server.name)) : nothing;
  if (!choices) return servers.candidates(name, [toolName]).length ? banner('info', obstacle) : nothing;
  const buttons = choices.map(
    (choice) => html` <button @click=${() => servers.standIn(name, choice)}>Use ${choice.name}</button>`,
  );
  return banner('info', html`${name ? `There is no server "${name}". ` : ''}Which one should rerun this?${buttons}`);
}
