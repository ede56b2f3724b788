import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { addedServersOf } from '../../../inspector/servers/added-servers.js';
import type { Server } from '../../../inspector/servers/server.js';
import { parseHeaderLines } from '../../../model/servers/header-lines.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { formStyles } from '../../base/styles/form.styles.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { emit } from '../../base/private-events.js';
import { nearestBanners } from './server-status.js';

/** Adds a server by URL, or edits one that was added so. Private. It emits `mcpi-close`. */
@customElement('mcpi-server-form')
export class ServerForm extends InspectorElement {
  static override styles = [baseStyles, formStyles];

  /** A new request fills the form and moves the focus to it. */
  @property({ attribute: false }) request?: { server?: Server };

  protected override render(): TemplateResult {
    const server = this.request?.server;
    const added = this.use(addedServersOf);
    const lacks = server && added.lacksSecrets(server) && added.entryOf(server);
    return html`<form autocomplete="off" spellcheck="false" @submit=${this.submit}>
        <h2>${server ? `Edit ${server.name}` : 'Add a server'}</h2>
        <label>
          URL
          <span class="muted">${lacks && lacks.isUrlCut ? '(add its query or credentials again)' : nothing}</span>
          <input id="url" inputmode="url" required placeholder="http://localhost:3000/mcp" />
        </label>
        <label>Name <span class="muted">(optional)</span><input id="name" /></label>
        <label>
          Headers <span class="muted">(one per line)</span>
          <textarea id="headers" rows="2" placeholder="Authorization: Bearer …"></textarea>
        </label>
        <div class="actions">
          <button class="primary">Connect</button>
          ${this.request ? html`<button type="button" @click=${this.finish}>Cancel</button>` : nothing}
          <span class="muted">Header values, credentials and the query are not saved.</span>
        </div>
      </form>
      ${this.renderProblem()}`;
  }

  protected override updated(changed: PropertyValues): void {
    if (!changed.has('request') || !this.request) return;
    const { server } = this.request;
    const entry = server && this.use(addedServersOf).entryOf(server);
    if (server && entry) {
      const { url, name = '', headers } = server.target;
      this.field('url').value = String(url);
      this.field('name').value = name;
      this.field('headers').value = entry.headerNames.map((key) => `${key}: ${headers?.[key] ?? ''}`).join('\n');
    }
    this.field(entry?.headerNames.length && !entry.isUrlCut ? 'headers' : 'url').focus();
  }

  private field(id: string): HTMLInputElement {
    return this.renderRoot.querySelector(`#${id}`) as HTMLInputElement;
  }

  private submit(event: Event): void {
    event.preventDefault();
    const edited = this.request?.server;
    const connect = (): void =>
      this.attempt(() => {
        const url = this.field('url').value.trim();
        const name = this.field('name').value.trim() || undefined;
        const headers = parseHeaderLines(this.field('headers').value);
        this.use(addedServersOf).add({ url, name, headers }, edited);
        this.finish();
      });
    const banners = nearestBanners(this);
    if (edited && banners) banners.confirmStop(edited, 'Reconnect', connect);
    else connect();
  }

  private finish(): void {
    this.attempt(() => this.field('url').form?.reset());
    emit(this, 'mcpi-close');
  }
}
