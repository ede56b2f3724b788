import { expect } from 'chai';
import { html } from 'lit';
import { Chunk } from '../../../../src/components/base/chunk.ts';
import { resultRenderers } from '../../../../src/components/widgets/result/renderers.ts';
import '../../../../src/components/widgets/result/result.ts';
import { buildCall } from '../../../../src/model/calls/call.ts';
import { parseJson } from '../../../../src/util/json/json.ts';
import { outcomeOfReply } from '../../../../src/model/calls/outcome.ts';
import { all, click, eventually, say, textOf, connected, find, mount } from '../../../support/in-browser.mjs';

const PIXEL = 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';

async function show(reply) {
  const result = buildCall({ id: 'c', server: 's', toolName: 't', startedAt: 0, input: '{}' }, outcomeOfReply(reply));
  const element = Object.assign(document.createElement('mcpi-result'), { result });
  document.body.append(element);
  await element.updateComplete;
  return element;
}

describe('a result', () => {
  it('renders every kind of block, and a bad one hides no other', async () => {
    const content = [
      { type: 'text', text: '{"id":9007199254740993}' },
      { type: 'image', mimeType: 'image/gif', data: PIXEL },
      { type: 'audio', mimeType: 'audio/wav', data: 'UklGRg==' },
      { type: 'resource', resource: { uri: 'file:///a.txt', text: 'inside' } },
      { type: 'resource', resource: { uri: 'file:///a.bin', blob: 'AAAA' } },
      { type: 'resource_link', uri: 'https://example.com/a', name: 'Manual' },
      { type: 'hologram', depth: 3 },
      { type: 'image', mimeType: 'image/png', data: '%%%' },
    ];
    const element = await show({ result: { content, structuredContent: { total: 4 } } });
    const blocks = all(element, '.block');
    expect(blocks[0].textContent).to.include('{\n  "id": 9007199254740993\n}');
    await eventually(() => expect(all(element, 'img').map(({ naturalWidth }) => naturalWidth)).to.eql([1]));
    expect(all(element, 'audio').length).to.equal(1);
    expect(all(element, 'a').map(({ href }) => href)).to.eql(['https://example.com/a']);
    const texts = ['inside', 'Download', 'Manual', 'hologram', 'not valid base64', 'Structured content'];
    for (const [index, text] of texts.entries()) expect(textOf(blocks[index + 3])).to.include(text);
  });

  it('shows JSON as it was spelled, in text, in structured content and in Raw', async () => {
    const json = '{"2024":10.0,"2022":"b","a":1,"a":2}';
    const laidOut = '{ "2024": 10.0, "2022": "b", "a": 1, "a": 2 }';
    const resultText = `{"content":[{"type":"text","text":${JSON.stringify(json)}},{"n":1.0}],"structuredContent":[${json}]}`;
    const element = await show({ result: parseJson(resultText), resultText });
    const texts = () => all(element, 'pre').map((pre) => pre.textContent.replace(/\s+/g, ' '));
    expect(texts()).to.eql([laidOut, '{ "n": 1.0 }', `[ ${laidOut} ]`]);
    all(element, 'button')
      .find((button) => textOf(button).trim() === 'Raw')
      .click();
    await eventually(() => expect(texts()[0]).to.include(`"structuredContent": [ ${laidOut} ]`));
  });

  it("shows a warning, and the server's logs, which are open when the call failed", async () => {
    const element = await show({ result: { ...say('Internal error'), isError: true } });
    const body = { ...element.result.body, logs: '<b>TypeError</b>', warning: 'Odd format' };
    element.result = { ...element.result, body };
    await eventually(() => expect(all(element, 'details[open] pre').map((pre) => pre.textContent)).to.eql([body.logs]));
    expect(all(element, 'pre').map((pre) => pre.textContent)).to.include('Odd format');
  });

  it('keeps markup as text, and opens only web links', async () => {
    const text = '<img src=x onerror=alert(1)>';
    const content = [...say(text).content, { type: 'resource_link', uri: 'javascript:alert(1)', name: text }];
    const element = await show({ result: { content } });
    expect(textOf(element)).to.include(text).and.include('javascript:alert(1)');
    expect(all(element, 'img, a').length).to.equal(0);
  });

  it('never looks like success when it failed', async () => {
    expect(textOf(await show({ result: { ...say('fine'), isError: true } })))
      .to.include('Tool error')
      .and.not.include('Completed');
    const element = await show({ error: { code: -32602, message: 'Bad input', data: { field: 'a' } } });
    expect(textOf(element)).to.match(/Protocol error.*-32602.*Bad input.*"field"/);
  });

  it('shows a bounded preview of 5 MB, with its size and a download', async () => {
    const text = textOf(await show({ result: say('x'.repeat(5e6)) }));
    expect(text.length).to.be.below(21_000);
    expect(text).to.include('5.0 MB').and.include('Download');
  });

  it('shows the whole wire result in the raw view', async () => {
    const element = await show({ result: parseJson('{"content":[],"unknownKey":18446744073709551615}') });
    await click(element, 'Raw');
    await eventually(() => expect(textOf(element)).to.include('"unknownKey": 18446744073709551615'));
  });
});

describe('a result renderer', () => {
  const builtIn = resultRenderers.value;
  after(() => (resultRenderers.value = builtIn));

  it('is given the tool and the server, and loads only for a result that it accepts', async () => {
    let loads = 0;
    const renderer = {
      label: 'Fancy',
      rank: 1,
      accepts: ({ tool }) => tool?.title === 'Wipe the disk',
      chunk: new Chunk('fancy view', async () => loads++),
      render: ({ output, server }) => html`${server.name} said ${output.output[0].text}`,
    };
    resultRenderers.value = [...builtIn, renderer];
    const page = mount(await connected(), '<mcp-tools tool="sum"></mcp-tools>');
    await click(page, 'Execute');
    await find(page, '[role=group][aria-label=Result]');
    expect(loads).to.equal(0);
    (await find(page, '[role=option]', /^Wipe/)).click();
    await find(page, 'h2', 'Wipe the disk');
    await click(page, 'Execute');
    await eventually(() => expect(textOf(page)).to.include('s said Wiped'));
    await click(page, 'Content');
    await eventually(() => expect(textOf(page)).to.include('Wiped').and.not.include('said'));
    expect(loads).to.equal(1);
  });
});
