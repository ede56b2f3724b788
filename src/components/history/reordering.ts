import { html, type TemplateResult } from 'lit';
import { tracked } from '../../util/signals.js';
import { moveFocus } from '../base/arrow-keys.js';
import { dragRow } from './drag.js';
import type { RecordRow } from './record/record-row.js';
import { ignoreSecondClick } from './record/second-click.js';

/** Where the arrow keys stop in a list of records. */
export const STOPS = '.fold, .toggle';

interface Ranking {
  /** The ids of the flagged records that a row's record is ranked among, itself too, in order. */
  peersOf(row: RecordRow): string[];
  mayMove(): boolean;
  move(id: string, beforeId: string | undefined, peers: string[]): Promise<void>;
  attempt(action: () => unknown): void;
}

/** Lets the user move the flagged rows of a list, by dragging or with the keyboard. */
export class Reordering {
  @tracked private announcement = '';

  constructor(private readonly ranking: Ranking) {}

  around(rows: unknown): TemplateResult {
    return html`<div @click=${ignoreSecondClick} @keydown=${this.onKey} @pointerdown=${this.onPointerDown}>${rows}</div>
      <p class="unseen" role="status">${this.announcement}</p>`;
  }

  private moveTo({ record }: RecordRow, peers: string[], index: number): void {
    const others = peers.filter((id) => id !== record?.id);
    if (!record || index < 0 || index > others.length) return;
    this.ranking.attempt(async () => {
      await this.ranking.move(record.id, others[index], peers);
      this.announcement = `Moved to position ${index + 1} of ${others.length + 1}`;
    });
  }

  private readonly onKey = (event: KeyboardEvent): void => {
    const [list, target] = [event.currentTarget as Element, event.target as Element];
    const row = target.closest('mcpi-record-row');
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const isReordering = target.matches('.handle') || (event.altKey && target.matches('.toggle'));
    if (!row?.priority || !step || !isReordering || !this.ranking.mayMove())
      return moveFocus(event, list.querySelectorAll<HTMLElement>(STOPS));
    event.preventDefault();
    const peers = this.ranking.peersOf(row);
    this.moveTo(row, peers, peers.indexOf(row.record?.id ?? '') + step);
  };

  private readonly onPointerDown = (event: PointerEvent): void => {
    const row = (event.target as Element).closest('.handle')?.closest('mcpi-record-row');
    if (!row || event.button !== 0 || !this.ranking.mayMove()) return;
    const peers = this.ranking.peersOf(row);
    const rows = [...(event.currentTarget as Element).querySelectorAll('mcpi-record-row')];
    const peerRows = rows.filter(({ record }) => record && peers.includes(record.id));
    dragRow(event, row, peerRows, (index) => this.moveTo(row, peers, index));
  };
}
