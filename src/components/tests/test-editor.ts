import { css, html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import testSchema from '../../../schemas/test.schema.json' with { type: 'json' };
import { rangesByPointer } from '../../model/schema/form/suggestions.js';
import { customElement } from '../base/define.js';
import { valueOf } from '../base/events.js';
import { emit, type PrivateEventOf } from '../base/private-events.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { WatchingElement } from '../base/watching-element.js';
import '../widgets/editor/json-editor.js';
import { jsonInText } from '../../util/json/json.js';

const { definitions } = testSchema;
const SCHEMAS = { test: testSchema, expectation: { ...definitions.expect, definitions } };
const TEMPLATE = { test: /^\/(steps|cleanup)\/(\d+)\/expect\/text$/, expectation: /^\/text$/ };

interface Template {
  label: string;
  text: string;
  span: [from: number, to: number];
}

/** The JSON of a test or of one expectation, with each text template as plain text. Private. It emits `mcpi-edit`. */
@customElement('mcpi-test-editor')
export class TestEditor extends WatchingElement {
  static override styles = [
    baseStyles,
    css`
      :host,
      label {
        display: grid;
        grid-template-columns: 100%;
        align-content: start;
        gap: 4px;
        font-size: var(--_small);
      }
      mcpi-json-editor {
        max-height: 40vh;
        border: var(--_line);
        border-radius: var(--_radius);
      }
      textarea {
        max-height: 30vh;
        field-sizing: content;
      }
    `,
  ];

  @property() value = '';
  @property() label = '';
  @property() kind: keyof typeof SCHEMAS = 'test';

  override focus(): void {
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>('mcpi-json-editor')?.focus());
  }

  protected override render(): TemplateResult {
    return html`<mcpi-json-editor
        label=${this.label}
        .value=${this.value}
        .schema=${SCHEMAS[this.kind]}
        .foldsOf=${(json: string) => this.templatesIn(json).map(({ span }) => span)}
        @mcpi-edit=${({ detail }: PrivateEventOf<'mcpi-edit'>) => this.edit(detail)}
      ></mcpi-json-editor>
      ${this.templatesIn(this.value).map((template) => this.renderTemplate(template))}`;
  }

  private renderTemplate({ label, text, span: [from, to] }: Template): TemplateResult {
    const type = (event: Event): void => {
      // A textarea turns every line end into a line feed.
      const typed =
        /\r\n/.test(text) && !/(?<!\r)\n/.test(text) ? valueOf(event).replaceAll('\n', '\r\n') : valueOf(event);
      this.edit(this.value.slice(0, from) + JSON.stringify(typed) + this.value.slice(to));
    };
    return html`<label
      >${label}<textarea
        class="mono"
        spellcheck="false"
        .value=${live(text.replace(/\r\n?/g, '\n'))}
        @input=${type}
      ></textarea>
    </label>`;
  }

  private templatesIn(json: string): Template[] {
    return [...rangesByPointer(json)].flatMap(([pointer, span]) => {
      const [isTemplate, list, index] = TEMPLATE[this.kind].exec(pointer) ?? [];
      const literal = json.slice(...span);
      // Until a value is typed, the span is its key's.
      const isValue = isTemplate && json.slice(0, span[0]).trimEnd().endsWith(':');
      const [text] = (isValue && (jsonInText(`[${literal}]`) as unknown[] | undefined)) || [];
      if (typeof text !== 'string') return [];
      const of = list ? ` of ${list === 'steps' ? 'step' : 'cleanup step'} ${Number(index) + 1}` : '';
      return { label: `Text template${of}`, text, span };
    });
  }

  private edit(json: string): void {
    emit(this, 'mcpi-edit', (this.value = json));
  }
}
