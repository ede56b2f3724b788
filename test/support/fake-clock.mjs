import { useFakeTimers } from 'sinon';

let clock;
afterEach(() => clock?.restore());

/** A clock that a test can move ahead with `tickAsync`. It also follows real time, so that polling goes on. */
export const fakeClock = () =>
  (clock = useFakeTimers({
    now: Date.now(),
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    shouldAdvanceTime: true,
    shouldClearNativeTimers: true,
  }));
