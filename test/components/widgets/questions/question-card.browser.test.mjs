import { expect } from 'chai';
import { click, freshInspector, mount, serverWith, TOOLS } from '../../../support/in-browser.mjs';

describe('an elicitation form', () => {
  it('sends the defaults that it shows, and none that the user unset', async () => {
    const inspector = freshInspector();
    let server;
    await inspector.connect({ name: 's', transport: serverWith(TOOLS, (made) => ({ server } = made)) });
    const page = mount(inspector, '<mcp-tools tool="sum"></mcp-tools>');
    await click(page, 'JSON');
    const properties = { city: { type: 'string', default: 'Oslo' }, days: { type: 'number', default: 3 } };
    const answer = server.elicitInput({ message: 'Where?', requestedSchema: { type: 'object', properties } });
    await click(page, 'Unset city');
    await click(page, 'Accept');
    expect(await answer).to.eql({ action: 'accept', content: { days: 3 } });
  });
});
