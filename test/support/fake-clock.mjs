/* global afterEach */
import { useFakeTimers } from 'sinon';

let clock;
afterEach(() => clock?.restore());

/** A clock that stands still until the test moves it with `tickAsync`. */
export const fakeClock = () =>
  (clock = useFakeTimers({
    now: Date.now(),
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    shouldClearNativeTimers: true,
  }));
