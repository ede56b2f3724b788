import { html, nothing, type TemplateResult } from 'lit';
import { ORIGIN_USES, type Origins, type OriginUse } from '../../../inspector/apps/app-policy.js';
import type { AppQuestion } from '../../../inspector/apps/app-requests.js';
import { icon } from '../icons.js';

/** It takes no focus: an app chooses when to ask, and could time that to catch a key. */
function prompt(label: string, text: unknown, answers: unknown): TemplateResult {
  return html`<div class="banner warning" role="group" aria-label=${label}>
    ${icon('warning')}
    <div class="grow" role="alert">${text}</div>
    <div class="answers">${answers}</div>
  </div>`;
}

export function originList(origins: Origins): TemplateResult {
  return html`<ul class="facts">
    ${Object.entries(origins).map(([use, list]) => html`<li>${ORIGIN_USES[use as OriginUse]}: <code>${list.join(' ')}</code></li>`)}
  </ul>`;
}

export function originsPrompt(origins: Origins, answer: (isAllowed: boolean) => void): TemplateResult {
  return prompt(
    'Outside origins',
    html`The app asks to reach these origins. It could send them this result. ${originList(origins)}`,
    html`<button @click=${() => answer(true)}>Allow</button>
      <button @click=${() => answer(false)}>Start without them</button>`,
  );
}

export function questionPrompt(question: AppQuestion, othersWaiting: number): TemplateResult {
  const more = othersWaiting ? html`<span class="muted">${othersWaiting} more waiting.</span>` : nothing;
  const refuse = html`<button @click=${() => question.answer('refuse')}>Refuse</button>`;
  if (question.kind === 'link') {
    // A real link, since a webview has no `window.open`. It must outlast the click.
    const opened = (): void => void setTimeout(() => question.answer('once'));
    return prompt(
      'Request from the app',
      html`The app asks to open a link. ${more}
        <pre class="facts">${question.url}</pre>`,
      html`<a href=${question.url} target="_blank" rel="noopener noreferrer" @click=${opened}>Open link</a> ${refuse}`,
    );
  }
  return prompt(
    'Request from the app',
    html`The app asks to call <code>${question.tool}</code>, which may be destructive. ${more}
      <pre class="facts">${question.input}</pre>`,
    html`<button class="danger" @click=${() => question.answer('once')}>Allow once</button>
      <button @click=${() => question.answer('always')}>Allow while it runs</button> ${refuse}`,
  );
}
