import { spansServer } from '../../model/calls/session-servers.js';
import type { Session } from '../../model/types.js';
import type { Change, SessionPage } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { LiveQuery } from './live-query.js';

const SOURCE_PAGE = 200;

/** Every stored session, or as many of a source's as were asked for. Newest first. */
class SessionList extends LiveQuery {
  @tracked page: SessionPage = { sessions: [] };
  private wanted = SOURCE_PAGE;

  get sessions(): Session[] {
    return this.page.sessions;
  }

  readMore(): Promise<void> {
    this.wanted += SOURCE_PAGE;
    return this.reload();
  }

  /** Those of one server, if it is given. A host's dashboard has no use for a connection that made no call. */
  shown(server: string | undefined, withUnused: boolean): Session[] {
    return this.sessions.filter(
      (session) =>
        (!server || spansServer(session, server)) && (withUnused || session.calls || session.source === 'import'),
    );
  }

  /** Asks the store itself, since another tab may just have pruned it. A source lists only its newest, so it cannot tell. */
  async exists(id: string): Promise<boolean> {
    return Boolean(this.core.source) || (await this.core.store.sessions()).some((session) => session.id === id);
  }

  protected override concerns({ sessions }: Change): boolean {
    return sessions.size > 0;
  }

  protected async load(): Promise<void> {
    const { source, store } = this.core;
    this.page = source ? await source.reader.sessionPage(this.wanted) : { sessions: await store.sessions() };
  }
}

export const sessionListOf = service('sessionList', 'history', (core) => new SessionList(core));
