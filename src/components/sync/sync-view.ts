import { css, html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { ifDefined } from 'lit/directives/if-defined.js';
import { displacedChangesOf } from '../../inspector/sync/displaced-changes.js';
import type { SyncState } from '../../inspector/sync/sync-loop.js';
import { OtherProjectError, syncOf } from '../../inspector/sync/sync.js';
import { plural } from '../../util/format.js';
import { RECORDS_PATH } from '../../model/product.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { download, pickJsonFile } from '../base/files.js';
import { icon } from '../widgets/icons.js';
import { InspectorElement } from '../base/inspector-element.js';
import { banner } from '../widgets/notices.js';
import type { DotKind } from '../widgets/status-dot.js';
import { storeLimitation } from '../widgets/store-problem.js';
import { Tooltips } from '../widgets/tooltips.js';
import { confirmation } from '../widgets/confirmation.js';
import './displaced-notice.js';

interface PickerWindow {
  showDirectoryPicker?(options: { id: string; mode: 'readwrite' }): Promise<FileSystemDirectoryHandle>;
}

interface DroppedItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}

const DOTS: Record<SyncState['status'], DotKind> = {
  unlinked: 'idle',
  syncing: 'busy',
  synced: 'ok',
  'needs-permission': 'cancelled',
  failed: 'failed',
};
const SHARING = `Git ignores this file unless you add it: git add -f ${RECORDS_PATH}`;

function describe({ status, folder, records = 0, error }: SyncState, hasPicker: boolean, hasSource: boolean): string {
  const file = `${folder}/${RECORDS_PATH}`;
  if (status === 'unlinked' && hasSource)
    return `Reviews go to the backend. Download gives its flags as a records file.`;
  if (status === 'unlinked' && !hasPicker) {
    return `This page cannot link a folder, so ratings are not saved to your project. Download them as ${RECORDS_PATH}.`;
  }
  if (status === 'unlinked') return 'Not linked to a project, so your agent cannot see what you flag.';
  if (status === 'needs-permission') return `Needs permission to edit "${folder}".`;
  if (status === 'failed') return `Sync failed. ${error}`;
  if (status === 'syncing') return `Syncing to ${file}…`;
  return records ? `Synced ${plural(records, 'record')} to ${file}` : `Synced. Rated records will go to ${file}`;
}

/** The body of `<mcp-sync>`. Private. */
@customElement('mcpi-sync-view')
export class SyncView extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      .bar {
        border: 0;
      }
      .status {
        flex: 1 1 200px;
        min-width: 0;
        color: var(--_muted);
        overflow-wrap: anywhere;
      }
      .status.failed {
        color: var(--_error);
      }
      .over {
        outline: 2px dashed var(--_accent);
        outline-offset: -2px;
      }
    `,
  ];

  @state() private hasPicker = 'showDirectoryPicker' in window;
  @state() private isDragOver = false;
  @state() private offer?: { handle: FileSystemDirectoryHandle; bound: string };
  @state() private notice?: string;

  constructor() {
    super();
    new Tooltips(this);
    this.addEventListener('dragover', (event) => {
      event.preventDefault();
      this.isDragOver = this.allows('import');
    });
    this.addEventListener('dragleave', () => (this.isDragOver = false));
    this.addEventListener('drop', (event) => this.onDrop(event));
  }

  /** Linking both imports and exports records, so it needs both actions. */
  private get mayLink(): boolean {
    return this.allows('import') && this.allows('export');
  }

  protected override willUpdate(): void {
    this.use(syncOf).start();
  }

  protected override render(): TemplateResult {
    const sync = this.use(syncOf).value;
    return html`${this.renderProblem()} ${storeLimitation(this.inspector)} ${this.renderOffer()}
      ${this.notice ? banner('info', this.notice, () => (this.notice = undefined)) : nothing} ${this.renderDisplaced()}
      <div class="bar ${this.isDragOver ? 'over' : ''}">
        <span class="dot ${DOTS[sync.status]}"></span>
        <span
          class="status ${sync.status}"
          data-tip=${sync.status === 'synced' ? SHARING : nothing}
          role=${ifDefined(sync.status === 'failed' ? 'alert' : undefined)}
          >${describe(sync, this.hasPicker, this.hasSource)}</span
        >
        ${this.renderActions(sync)}
      </div>`;
  }

  private renderActions({ status, isPicked, isConflict }: SyncState): TemplateResult {
    const sync = this.use(syncOf);
    const button = (label: unknown, action: () => unknown, kind = 'quiet', tip?: string): TemplateResult =>
      html`<button class=${kind} data-tip=${tip ?? nothing} @click=${() => this.attempt(action)}>${label}</button>`;
    const isWorking = status === 'synced' || status === 'syncing';
    return html`${status === 'needs-permission' ? button('Grant permission', () => sync.retry(), 'primary') : nothing}
    ${isConflict && sync.files?.readConflict && this.allows('rate') ? button('Keep both sides', () => sync.keepBothSides(), 'primary') : nothing}
    ${status === 'failed' ? button('Try again', () => sync.retry(), '') : nothing}
    ${
      this.hasPicker && this.mayLink && status === 'unlinked'
        ? button(html`${icon('folder')} Link folder`, () => this.pick(), '', 'Pick the project folder, or drop it here')
        : nothing
    }
    ${isPicked && this.mayLink ? button('Unlink', () => sync.unlink()) : nothing}
    ${
      isWorking
        ? nothing
        : html`${this.allows('export') ? button('Download', () => this.download(), 'quiet', `Save the ${this.hasSource ? 'flagged' : 'rated'} records. Your agent reads them from ${RECORDS_PATH}`) : nothing}
          ${this.may('import') ? button('Import', async () => this.import(await pickJsonFile()), 'quiet', 'Merge a records file into this browser') : nothing}`
    }`;
  }

  private renderOffer(): unknown {
    if (!this.offer) return nothing;
    const { handle, bound } = this.offer;
    const text = `These records belong to "${bound}". Linking "${handle.name}" copies them into that folder too.`;
    return confirmation(text, 'Link anyway', (confirmed) => {
      this.offer = undefined;
      if (confirmed) this.attempt(() => this.link(handle, true));
    });
  }

  private renderDisplaced(): unknown {
    const { records, ignored } = this.use(displacedChangesOf).current;
    if (!records.length && !ignored.length) return nothing;
    return html`<mcpi-displaced-notice></mcpi-displaced-notice>`;
  }

  private async pick(): Promise<void> {
    try {
      const handle = await (window as PickerWindow).showDirectoryPicker?.({ id: 'mcp-project', mode: 'readwrite' });
      if (handle) await this.link(handle);
    } catch (cause) {
      if ((cause as Error).name !== 'SecurityError') throw cause;
      this.hasPicker = false;
      throw new Error('This page is not allowed to open folders. Use Download and Import instead.', { cause });
    }
  }

  private async link(handle: FileSystemDirectoryHandle, replace = false): Promise<void> {
    if (!this.mayLink) throw new Error('This page does not let you link a folder.');
    const sync = this.use(syncOf);
    try {
      await sync.link(handle, { replace });
    } catch (error) {
      if (error instanceof OtherProjectError) this.offer = { handle, bound: error.bound };
      // The status line shows a failed sync already.
      else if (sync.value.error !== (error as Error).message) throw error;
    }
  }

  private onDrop(event: DragEvent): void {
    event.preventDefault();
    this.isDragOver = false;
    if (!this.allows('import')) return;
    // The file and its handle must both be read before the event ends.
    const item = event.dataTransfer?.items[0];
    const dropped = (item as DroppedItem | undefined)?.getAsFileSystemHandle?.();
    const file = item?.webkitGetAsEntry()?.isDirectory ? undefined : item?.getAsFile();
    this.attempt(async () => {
      const handle = await dropped;
      if (handle?.kind === 'directory') return this.link(handle as FileSystemDirectoryHandle);
      if (file && this.hasSource) throw new Error('The backend holds the records, so none can be imported here.');
      if (file) return this.import(file);
      throw new Error(
        dropped
          ? 'Drop the project folder, or a records file.'
          : 'This browser cannot link a folder. Use Download and Import.',
      );
    });
  }

  private async download(): Promise<void> {
    download('inspector-records.json', await this.use(syncOf).exportText());
  }

  private async import(file: File | undefined): Promise<void> {
    if (file) this.notice = `Merged ${plural(await this.use(syncOf).importFile(file), 'record')} from ${file.name}.`;
  }
}
