import { expect } from 'chai';
import { deleteDB } from 'idb';
import { all, eventually, find, press, textOf } from '../../support/in-browser.mjs';

const ALL_HINTS = { readOnlyHint: true, destructiveHint: true, idempotentHint: true, openWorldHint: true };

async function show(tag, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  document.body.append(element);
  await element.updateComplete;
  return element;
}

describe('<mcp-annotation-badges>', () => {
  it('gives each hint its own name, icon and colour', async () => {
    const badges = all(await show('mcp-annotation-badges', { annotations: ALL_HINTS }), '[part=badge]');
    expect(badges.map(textOf)).to.eql(['Read-only', 'Destructive', 'Idempotent', 'Open-world']);
    expect(new Set(badges.map((badge) => badge.querySelector('path').getAttribute('d'))).size).to.equal(4);
    expect(new Set(badges.map((badge) => getComputedStyle(badge).backgroundColor)).size).to.equal(4);
  });

  it('shows a badge only for an explicit true, also from a JSON attribute', async () => {
    document.body.innerHTML = `<mcp-annotation-badges annotations='{"readOnlyHint":"true","destructiveHint":false,"openWorldHint":true}'></mcp-annotation-badges>`;
    await find(document.body, '[part=badge]');
    expect(all(document.body, '[part=badge]').map(textOf)).to.eql(['Open-world']);
  });

  it("explains a hint and the protocol's default on focus, until Escape", async () => {
    const element = await show('mcp-annotation-badges', { annotations: { readOnlyHint: true }, compact: true });
    await press('Tab');
    expect(textOf(await find(element, '[role=tooltip]'))).to.match(/changes nothing.*Without this hint/);
    await press('Escape');
    await eventually(() => expect(all(element, '[role=tooltip]').length).to.equal(0));
  });
});

describe('<mcp-tool-card>', () => {
  const inputSchema = {
    type: 'object',
    properties: { ids: { type: 'array', items: { type: 'integer' }, description: 'Which' } },
    required: ['ids'],
  };

  it('shows title, raw name, description and parameters, and opens no database', async () => {
    await deleteDB('mcp-inspector:default');
    const databases = await indexedDB.databases();
    const tool = {
      name: 'drop_rows',
      description: 'Drops rows',
      inputSchema,
      annotations: { title: 'Drop', ...ALL_HINTS },
    };
    const card = await show('mcp-tool-card', { tool });
    expect(textOf(await find(card, 'h2'))).to.equal('Drop');
    expect(textOf(card)).to.include('drop_rows').and.include('Drops rows').and.include('ids integer[] required Which');
    expect(await indexedDB.databases()).to.eql(databases);
  });

  it('has no badges without annotations, and keeps markup as text', async () => {
    const name = '<img src=x onerror=alert(1)>';
    const card = await show('mcp-tool-card', {
      tool: { name, description: name, inputSchema, _meta: { docs: 'javascript:alert(1)' } },
    });
    expect(textOf(await find(card, 'h2'))).to.equal(name);
    expect(all(card, '[part=badge], img, a').length).to.equal(0);
  });

  it('names an untitled tool once, and shows its Markdown, its findings and its whole definition', async () => {
    const outputSchema = {
      type: 'object',
      properties: { page: { properties: { size: { type: 'integer', maximum: 9 } } } },
    };
    const card = await show('mcp-tool-card', {
      tool: { name: 'plain', description: '**Bold**', inputSchema, outputSchema },
    });
    expect(textOf(card).match(/plain/g)).to.have.length(1);
    await find(card, 'strong', 'Bold');
    await find(card, 'li', /^Warning ?: It has no hints.*Set readOnlyHint/);
    (await find(card, 'button', 'Definition')).click();
    expect(textOf(await find(card, 'table', 'Output'))).to.include('size integer maximum: 9');
    (await find(card, 'summary', 'Raw JSON')).click();
    expect(JSON.parse((await find(card, 'pre')).textContent)).to.eql(card.tool);
    expect(textOf(card)).to.match(/≈\d+ tokens/);
  });

  it('names the fault in a definition', async () => {
    const card = await show('mcp-tool-card', { tool: { name: 'odd', inputSchema: { properties: { x: true } } } });
    expect(textOf(card)).to.match(/inputSchema\.type .*"object".*inputSchema\.properties\.x .*object/);
  });
});
