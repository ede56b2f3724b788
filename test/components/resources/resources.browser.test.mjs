import { expect } from 'chai';
import { all, click, find, freshInspector, mount, serverWith } from '../../support/in-browser.mjs';

async function read(mimeType, text) {
  const contents = [{ uri: 'docs://one', mimeType, text }];
  const transport = serverWith({}, (server) => server.registerResource('one', 'docs://one', {}, () => ({ contents })));
  const inspector = freshInspector();
  await inspector.connect({ name: 's', transport });
  const page = mount(inspector, '<mcp-resources style="height: 500px"></mcp-resources>');
  (await find(page, '[role=option]')).click();
  return find(page, 'mcpi-result');
}

describe('<mcp-resources>', () => {
  it('shows long JSON as a tree that can be searched', async () => {
    const items = Array.from({ length: 4000 }, (_, id) => ({ id: `item-${id}` }));
    const viewer = await read('application/json', JSON.stringify({ items }));
    await find(viewer, '[role=tree]');
    Object.assign(await find(viewer, 'input', 'Search the result'), { value: 'item-3999' }).dispatchEvent(
      new Event('input'),
    );
    await find(viewer, 'mark.current', 'item-3999');
  });

  it('renders Markdown, and leaves its HTML as text', async () => {
    const viewer = await read('text/markdown', 'Be **bold** <img src=x>');
    await click(viewer, 'Markdown');
    await find(viewer, 'strong', 'bold');
    expect(all(viewer, 'img')).to.eql([]);
  });
});
