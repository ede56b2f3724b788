import { startInspectors } from '../drivers/inspectors.mjs';
import { againstPeers, inTurns, NOISY } from '../support/figures.mjs';

export async function measure({ scope, browser, runs }) {
  const inspectors = await startInspectors(scope, browser, 20, { isCached: true });
  const samples = await inTurns(runs * NOISY, inspectors, ({ revisit }) => revisit(({ listedAt }) => listedAt));
  return [againstPeers('Navigation to a usable tool list, on a second visit', samples, 10)];
}
