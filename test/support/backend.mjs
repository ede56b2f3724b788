// A host's backend for the tests that run inside the browser.
/* global afterEach */
import { getInspector } from '../../src/index.ts';
import { freshInspector, storeNameOf } from './in-browser.mjs';
import { entry } from './stored.mjs';

export const NO_REVIEW = { rating: null, comment: '' };
export const said = ({ rating, comment } = NO_REVIEW) => ({ rating, comment });

/** It has the calls c0 to c<count - 1>, made up when asked for. Its lists leave results out. */
export function backend(count, more = () => ({})) {
  const self = { count, reviews: new Map(), asked: [], saves: [], listeners: new Set() };
  const callOf = (n) => entry(n, { review: self.reviews.get(`c${n}`) ?? null, meta: { user: 'ann' }, ...more(n) });
  self.tell = () => self.listeners.forEach((listener) => listener());
  self.source = {
    async listCalls({ filter, cursor = self.count, limit }) {
      self.asked.push({ filter, cursor });
      const rated = [...self.reviews].filter(([id, { rating }]) => rating === filter.rating && /^c\d+$/.test(id));
      if (filter.rating) return { calls: rated.map(([id]) => ({ ...callOf(Number(id.slice(1))), result: undefined })) };
      const calls = Array.from({ length: Math.min(limit, cursor) }, (_, at) => ({
        ...callOf(cursor - at - 1),
        result: undefined,
      }));
      return { calls, nextCursor: cursor > limit ? cursor - limit : null, total: self.count };
    },
    getCall: async (id) => (/^c\d+$/.test(id) && Number(id.slice(1)) < self.count ? callOf(Number(id.slice(1))) : null),
    listSessions: async () => [
      { id: 'session', clientName: 'agent', server: 's', startedAt: entry(0).startedAt, calls: count },
    ],
    async saveReview(id, review) {
      self.saves.push(id);
      self.reviews.set(id, review);
    },
    subscribe: (listener) => (self.listeners.add(listener), () => self.listeners.delete(listener)),
  };
  return self;
}

const withSources = new Set();

export function withSource(source, options) {
  const inspector = freshInspector({ source, ...options });
  withSources.add(inspector);
  return inspector;
}

export const setSource = (inspector, source) => getInspector(storeNameOf(inspector), { source });

// An unsaved review would make the page ask before it closes.
afterEach(() => {
  for (const inspector of withSources) setSource(inspector, undefined);
  withSources.clear();
});
