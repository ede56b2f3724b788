// Random sessions of reviews against a backend that is slow, fails, and changes its tenant as a cookie would.
import { expect } from 'chai';
import fc from 'fast-check';
import { reviewingOf } from '../../../src/inspector/reviews/reviewing.ts';
import { NO_REVIEW, said, setSource, withSource } from '../../support/backend.mjs';
import { say, sleep } from '../../support/in-browser.mjs';
import { entry } from '../../support/stored.mjs';

const IDS = ['c0', 'c1'];
const FATES = ['ok', 'ok', 'ok', 'slow', 'slow', 'refused', 'reply lost'];

/** Every tenant has calls with the same ids. A request goes to whoever is signed in when it is made. */
class Tenants {
  all = [];

  constructor(fates) {
    this.fates = fates;
    this.requests = 0;
  }

  get current() {
    return this.all.at(-1);
  }

  signIn() {
    const name = `tenant${this.all.length}`;
    this.all.push({ name, reviews: new Map(), offered: [], listeners: new Set() });
    const { listeners } = this.current;
    const callOf = ({ name, reviews }, id) => entry(0, { id, result: say(name), review: reviews.get(id) ?? null });
    return {
      listCalls: () => this.request((tenant) => ({ calls: IDS.map((id) => callOf(tenant, id)) })),
      getCall: (id) => this.request((tenant) => callOf(tenant, id)),
      listSessions: async () => [],
      saveReview: (id, review, { previous }) => {
        this.current.offered.push({ id, ...review });
        return this.request(({ reviews }) => {
          if (JSON.stringify(said(previous)) !== JSON.stringify(said(reviews.get(id)))) throw new Error('409');
          reviews.set(id, review);
        });
      },
      subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
    };
  }

  async request(answer) {
    const tenant = this.current;
    const fate = this.isHealthy ? 'ok' : this.fates[this.requests++ % this.fates.length];
    await sleep(fate === 'slow' ? 6 : 0);
    if (fate === 'refused') throw new Error('503');
    const reply = answer(tenant);
    await sleep(fate === 'slow' ? 6 : 0);
    if (fate === 'reply lost') throw new Error('504');
    return reply;
  }
}

const id = fc.constantFrom(...IDS);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('type'), id }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('rate'), id, rating: fc.constantFrom('good', 'bad', null) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('teammate'), id }) },
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom('wait', 'wait', 'list', 'flush') }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constantFrom('switch', 'erase') }) },
);

async function play(steps, fates) {
  const tenants = new Tenants(fates);
  const inspector = withSource(tenants.signIn());
  const background = [];
  /** The user's last word on each field, unless a teammate has spoken since. */
  let meant = new Map();
  let unseen = new Map();
  const mean = (id, fields) => meant.set(id, { ...meant.get(id), ...fields });

  const checkNothingOverwritten = () => {
    for (const [id, comment] of unseen) expect(tenants.current.reviews.get(id).comment, 'unseen').to.equal(comment);
  };
  const checkSavedOrUnsaved = (unsaved) => {
    for (const [id, fields] of meant) {
      const kept = [
        unsaved.get(id),
        tenants.current.reviews.get(id) ?? NO_REVIEW,
        ...tenants.current.offered.filter((one) => one.id === id),
      ];
      for (const [field, value] of Object.entries(fields))
        expect(
          kept.map((review) => review?.[field]),
          'lost',
        ).to.include(value);
    }
  };

  for (const [n, { kind, id, rating }] of steps.entries()) {
    const { name, reviews } = tenants.current;
    const reviewing = inspector.use(reviewingOf);
    const shown = id && reviewing.outbox.reviewOf(id);
    if (kind === 'type') {
      if (shown.comment === unseen.get(id)) unseen.delete(id);
      await reviewing.comment(id, `${name} says ${n}`, shown.comment);
      mean(id, { comment: `${name} says ${n}` });
    } else if (kind === 'rate') {
      await reviewing.choose(id, rating, shown.rating);
      mean(id, { rating });
    } else if (kind === 'teammate') {
      const before = reviews.get(id) ?? NO_REVIEW;
      if (meant.get(id)?.comment === before.comment) delete meant.get(id).comment;
      reviews.set(id, { ...before, comment: `${name} mate ${n}` });
      unseen.set(id, `${name} mate ${n}`);
    } else if (kind === 'wait') await sleep(4);
    else if (kind === 'list') background.push(Promise.allSettled([inspector.core.reader.findCalls({})]));
    else if (kind === 'flush') background.push(Promise.allSettled([inspector.flush()]));
    else {
      const visiblyUnsaved = new Map([...reviewing.outbox.unsaved].filter(([, { reason }]) => reason));
      const wouldOverwrite = IDS.filter((id) => unseen.has(id));
      if (kind === 'erase') background.push(inspector.erase());
      setSource(inspector, undefined);
      for (const id of wouldOverwrite) meant.delete(id);
      checkSavedOrUnsaved(visiblyUnsaved);
      [meant, unseen] = [new Map(), new Map()];
      setSource(inspector, tenants.signIn());
    }
    checkNothingOverwritten();
    const visible = IDS.map((id) => inspector.use(reviewingOf).outbox.reviewOf(id).comment).filter(Boolean);
    for (const comment of visible) expect(comment).to.contain(tenants.current.name);
  }

  await Promise.all(background);
  tenants.isHealthy = true;
  const [outcome] = await Promise.allSettled([inspector.flush()]);
  const refused = new Map(outcome.reason?.reviews.map((review) => [review.id, review]));
  checkNothingOverwritten();
  for (const [id, fields] of meant)
    expect(refused.get(id) ?? tenants.current.reviews.get(id) ?? NO_REVIEW).to.include(fields);
  for (const { theirs } of refused.values()) expect(theirs.comment, 'only a teammate stops a save').to.contain('mate');
  for (const { name, offered } of tenants.all)
    for (const { comment } of offered) expect(comment || name).to.contain(name);
  expect((await inspector.getRecord('c0')).output).to.eql(say(tenants.current.name).content);
}

it("no review is lost, overwrites one unseen, or reaches another tenant's backend or screen", async function () {
  this.timeout(120_000);
  const { error } = console;
  // A hand-over that fails has only the console left.
  console.error = () => {};
  const fates = fc.array(fc.constantFrom(...FATES), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 30, size: 'max' }), fates, play);
  await fc
    .assert(property, { seed: 1, numRuns: 120, endOnFailure: true, includeErrorInReport: true })
    .finally(() => (console.error = error));
});
