import { Signal } from '../../util/signals.js';
import { isObject, jsonInText } from '../../util/json/json.js';
import type { Typo } from '../../model/schema/form/field.js';
import { service } from '../service.js';
import { SavedState } from './saved-state.js';

/** A tool or a prompt of one server. */
export interface Choice {
  server: string;
  name: string;
}

export const keyOf = ({ server, name }: Choice): string => JSON.stringify([server, name]);

/** The last pick of one kind, remembered per store, with the last one in any store as a fallback. */
export class LastPick extends Signal<Choice | undefined> {
  /** The pick came from another store, so no notice is shown if this one's servers lack it. */
  isFromOtherStore: boolean;
  private readonly byServer = new Map<string, Choice>();

  constructor(
    private readonly kind: 'tool' | 'prompt',
    private readonly own: SavedState,
    private readonly shared: SavedState,
  ) {
    const saved = jsonInText(own.get(kind) ?? shared.get(kind) ?? '');
    super(isObject(saved) ? { server: String(saved.server), name: String(saved.name) } : undefined);
    this.isFromOtherStore = own.get(kind) === undefined;
  }

  /** The pick, or with `server`, the last one on that server. */
  on(server: string | undefined): Choice | undefined {
    const { value } = this;
    return !server || value?.server === server ? value : this.byServer.get(server);
  }

  set(pick: Choice | undefined): void {
    if (this.value) this.byServer.set(this.value.server, this.value);
    if (!pick && this.value) this.byServer.delete(this.value.server);
    if (pick && this.value && keyOf(pick) === keyOf(this.value) && !this.isFromOtherStore) return;
    this.isFromOtherStore = false;
    this.own.set(this.kind, JSON.stringify(pick ?? null));
    if (pick) this.shared.set(this.kind, JSON.stringify(pick));
    this.value = pick;
  }
}

/** What the user is looking at and typing, shared by every tag of one inspector. */
export class Workbench {
  readonly tool: LastPick;
  readonly prompt: LastPick;
  /** The session that the history is filtered by. It lasts as long as the tab. */
  readonly session: Signal<string | undefined>;
  /** For the preferences of views. */
  readonly saved: SavedState;

  constructor(store: string, isInMemory: () => boolean) {
    const prefix = `mcp-inspector:${store}`;
    const shared = new SavedState('localStorage', 'mcp-inspector-last', isInMemory);
    const tab = new SavedState('sessionStorage', prefix, isInMemory);
    this.saved = new SavedState('localStorage', prefix, isInMemory);
    this.tool = new LastPick('tool', this.saved, shared);
    this.prompt = new LastPick('prompt', this.saved, shared);
    this.session = new Signal(tab.get('session'));
    this.session.subscribe((id) => tab.set('session', id));
  }

  draft(tool: Choice): string | undefined {
    return this.saved.get(`draft:${keyOf(tool)}`);
  }

  saveDraft(tool: Choice, text: string): void {
    this.saved.set(`draft:${keyOf(tool)}`, text);
    this.saveTypos(tool, []);
  }

  /** What the form showed over the draft. Without it, `19,99` would come back as the `19` that the draft holds. */
  typos(tool: Choice): Typo[] {
    const typos = jsonInText(this.saved.get(`typos:${keyOf(tool)}`) ?? '');
    return Array.isArray(typos) ? (typos as Typo[]) : [];
  }

  saveTypos(tool: Choice, typos: Typo[]): void {
    this.saved.set(`typos:${keyOf(tool)}`, typos.length ? JSON.stringify(typos) : undefined);
  }

  /** Selects a tool and puts `text` in its editor. */
  load(tool: Choice, text: string): void {
    this.saveDraft(tool, text);
    this.tool.set(tool);
  }
}

export const workbenchOf = service(
  'workbench',
  'history',
  (core) => new Workbench(core.storeName, () => core.isInMemory),
);
