import { startInspectors } from '../drivers/inspectors.mjs';
import { againstPeers, inTurns, NOISY } from '../support/figures.mjs';

export async function measure({ scope, browser, runs }) {
  const inspectors = await startInspectors(scope, browser, 20);
  const samples = await inTurns(runs * NOISY, inspectors, ({ visit }) => visit(({ listedAt }) => listedAt));
  return [againstPeers('Navigation to a usable tool list', samples, 5)];
}
