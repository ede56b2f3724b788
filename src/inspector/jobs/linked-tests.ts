import { features } from '../../features.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { syncOf } from '../sync/sync.js';
import type { SavedTests, savedTestsOf } from './saved-tests.js';

/** The project's tests, for a view that can draw without them. A page with no folder never loads their code. */
class LinkedTests {
  @tracked private testsOf?: typeof savedTestsOf;
  private loading?: Promise<unknown>;

  constructor(private readonly core: Core) {}

  get current(): SavedTests | undefined {
    if (!syncOf(this.core).files) return undefined;
    this.loading ??= features.savedTests().then(({ savedTestsOf }) => (this.testsOf = savedTestsOf), this.core.report);
    return this.testsOf?.(this.core).linked;
  }
}

export const linkedTestsOf = service('linkedTests', 'page', (core) => new LinkedTests(core));
