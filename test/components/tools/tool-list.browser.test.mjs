import { expect } from 'chai';
import { connected, find, mount, say } from '../../support/in-browser.mjs';

describe('the tool list', () => {
  it('says which hints a tool declares as false', async () => {
    const annotations = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false };
    const inspector = await connected({ add: { annotations, run: () => say('') } });
    const option = await find(mount(inspector, '<mcp-tools></mcp-tools>'), '[role=option]', /add/);
    expect(option.dataset.tip).to.contain('Hints: not read-only, not destructive, not idempotent, not open-world');
  });
});
