import { expect } from 'chai';
import { html } from 'lit';
import { Chunk } from '../../../../src/components/base/chunk.ts';
import { resultRenderers } from '../../../../src/components/widgets/result/renderers.ts';
import '../../../../src/components/widgets/result/result.ts';
import { buildCall } from '../../../../src/model/calls/call.ts';
import { parseJson } from '../../../../src/util/json/json.ts';
import { outcomeOfReply } from '../../../../src/model/calls/outcome.ts';
import { all, click, eventually, say, textOf, connected, find, mount, press } from '../../../support/in-browser.mjs';

const PIXEL = 'R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';

async function show(reply) {
  const result = buildCall({ id: 'c', server: 's', toolName: 't', startedAt: 0, input: '{}' }, outcomeOfReply(reply));
  const element = Object.assign(document.createElement('mcpi-result'), { result });
  element.style.height = '400px';
  document.body.append(element);
  await element.updateComplete;
  return element;
}

const linesOf = (element) => all(element, '[role=treeitem]').map(({ textContent }) => textContent);
const selected = (element) => all(element, '[aria-selected=true]')[0]?.textContent;

/** Searches, and waits for the count and for the current match to be in view. */
async function search(element, query, status) {
  const box = await find(element, 'input', 'Search the result');
  box.focus();
  box.value = query;
  box.dispatchEvent(new Event('input'));
  await showsMatch(element, status);
}

async function showsMatch(element, status) {
  await find(element, '[role=status]', status);
  await eventually(() => {
    const [mark, view] = ['mark.current', '.body'].map((one) => all(element, one)[0].getBoundingClientRect());
    expect(mark.top).to.be.within(view.top, view.bottom);
  });
  expect(all(element, '*').length).to.be.below(2500);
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
    expect(linesOf(blocks[0])).to.eql(['{', '"id": 9007199254740993']);
    await eventually(() => expect(all(element, 'img').map(({ naturalWidth }) => naturalWidth)).to.eql([1]));
    expect(getComputedStyle(all(element, 'img')[0]).backgroundImage, 'a chequered ground').to.match(/conic-gradient/);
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
    const members = ['{', '"2024": 10.0,', '"2022": "b",', '"a": 1,', '"a": 2'];
    expect(all(element, '[role=tree]').map(linesOf)).to.eql([members, ['{', '"n": 1.0'], ['[', ...members]]);
    const texts = () => all(element, 'pre').map((pre) => pre.textContent.replace(/\s+/g, ' '));
    await click(element, 'Raw');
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

  it('shows a repeat of the structured content once, but not one that is spelled differently', async () => {
    const trees = async (text) =>
      all(await show({ result: { ...say(text), structuredContent: { n: 1 } } }), '[role=tree]');
    expect(await trees('{ "n": 1 }')).to.have.length(1);
    expect(await trees('{"n":1.0}')).to.have.length(2);
  });

  it('finds JSON as a folded row spells it, and a value in a column that the table leaves out', async () => {
    const wide = (id) => ({
      id,
      ...Object.fromEntries(Array.from({ length: 24 }, (_, at) => [`c${at}`, `v${id}.${at}!`])),
    });
    const element = await show({
      result: say(JSON.stringify(Array.from({ length: 300 }, (_, id) => wide(41_700 + id)))),
    });
    await search(element, '"id":41992', '1 of 1');
    await click(element, 'Table');
    await search(element, 'v41992.22!', '1 of 1');
    expect(all(element, '[role=columnheader]').map(textOf)).to.include('c22');
  });

  it('copies all of a selection that spans a scroll', async () => {
    const text = Array.from({ length: 5000 }, (_, at) => `line ${at}`).join('\n');
    const element = await show({ result: say(text) });
    const textNodeWith = (words) =>
      eventually(() => {
        const walker = document.createTreeWalker(all(element, '.body')[0], NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) if (walker.currentNode.data.includes(words)) return walker.currentNode;
        throw new Error(`${words} is not drawn`);
      });
    const first = await textNodeWith('line 0');
    getSelection().setBaseAndExtent(first, 0, first, 4);
    const last = await eventually(() => {
      all(element, '.body')[0].scrollTop = 1e9;
      expect(textOf(element)).to.include('line 4999');
      return textNodeWith('line 4999');
    });
    getSelection().setBaseAndExtent(first, 0, last, last.length);
    expect(textOf(element)).to.not.include('line 2500');
    const copy = new Event('copy', { bubbles: true });
    let copied;
    first.parentElement.dispatchEvent(Object.assign(copy, { clipboardData: { setData: (_, all) => (copied = all) } }));
    expect(copied).to.equal(text);
  });

  it('shows an image at full size on a click', async () => {
    const [, data] = Object.assign(document.createElement('canvas'), { width: 1600, height: 900 })
      .toDataURL()
      .split(',');
    const element = await show({ result: { content: [{ type: 'image', mimeType: 'image/png', data }] } });
    const image = await find(element, 'img');
    await eventually(() => expect(image.clientWidth).to.be.within(100, 1000));
    await click(element, 'Full size');
    expect([image.clientWidth, image.clientHeight]).to.eql([1600, 900]);
  });

  it('renders addresses, entities and long lists as CommonMark has them', async () => {
    const element = await show({
      result: say(`# Title\n\n<ann@example.com> pays 5 &euro;\n\n${'1. item\n'.repeat(70)}`),
    });
    element.style.height = '4000px';
    await click(element, 'Markdown');
    await find(element, 'p', 'ann@example.com pays 5 €');
    const numbers = () => all(element, 'ol').flatMap((list) => [...list.children].map((_, at) => list.start + at));
    await eventually(() => {
      all(element, 'ol').at(-1).scrollIntoView({ block: 'end' });
      expect(numbers().at(-1)).to.equal(70);
    });
  });

  it('can be scrolled and searched to the end of 5 MB of text, with or without line breaks', async () => {
    for (const filler of ['x', 'a line\n', '\n']) {
      const element = await show({ result: say(`needle${filler.repeat(5e6 / filler.length)}Needle`) });
      await find(element, 'button', 'Download');
      await eventually(() => {
        all(element, '.body')[0].scrollTop = 1e9;
        expect(all(element, 'pre').at(-1).textContent.slice(-6)).to.equal('Needle');
      });
      await search(element, 'needle', '1 of 2');
      await press('Shift+Enter');
      await showsMatch(element, '2 of 2');
      element.remove();
    }
  });

  it('folds a long list, so that the keys after it show, and finds what is folded', async () => {
    const items = Array.from({ length: 5000 }, (_, id) => ({
      id,
      'the name': `n${id}`,
      note: 'ü'.repeat(id === 7 ? 2000 : 1),
    }));
    const element = await show({ result: say(JSON.stringify({ items, nextCursor: 'abc' })) });
    (await find(element, '[role=tree]')).focus();
    await press('End');
    await eventually(() => expect(selected(element)).to.equal('"nextCursor": "abc"'));
    for (const key of ['ArrowUp', 'ArrowRight', 'End', 'ArrowUp', 'ArrowRight', 'ArrowRight']) await press(key);
    await eventually(() => expect(selected(element)).to.equal('"id": 4999,'));
    await search(element, '"the name": "n2500"', '1 of 1');
    expect(textOf(element)).to.include("$.items[2500]['the name']");
    await search(element, 'ü'.repeat(400), '1 of 5');
    await click(element, 'Table');
    await search(element, 'n4999', '1 of 1');
    expect(all(element, '[role=columnheader]').map(textOf)).to.eql(['#', 'id', 'the name', 'note']);
    expect(textOf(all(element, '[role=row]').at(-1))).to.equal('4999 4999 n4999 ü');
  });

  it('keeps repeated keys and spelling in a table, and offers none for unlike objects', async () => {
    const element = await show({ result: say('[{"a":1.0,"a":2,"b":"1"},{"a":null,"b":"x"}]') });
    await click(element, 'Table');
    await eventually(() => expect(all(element, '[role=cell]').map(textOf)).to.eql(['1.0 | 2', '"1"', 'null', 'x']));
    expect(textOf(await show({ result: say('[{"a":1},{"b":2},{"c":3}]') }))).to.not.include('Table');
  });

  it('renders Markdown on request, with raw HTML as text and no image', async () => {
    const text = [
      '### Title',
      '- [x] **bold** &lt;a&gt; `&lt;` <img src=x> ![a cat](https://example.com/cat.png) [run](javascript:alert(1))',
      '<script>alert(1)</script>',
      `${'>'.repeat(10_000)} deep`,
    ];
    const element = await show({
      result: { content: [text.slice(0, 3).join('\n\n'), text[3]].map((one) => say(one).content[0]) },
    });
    await click(element, 'Markdown');
    expect((await find(element, '[role=heading]', 'Title')).ariaLevel).to.equal('2');
    expect(all(element, 'li')[0].textContent.trim()).to.equal(
      '☑ bold <a> &lt; <img src=x> [image: a cat] run (javascript:alert(1))',
    );
    expect(textOf(element)).to.include(text[2]).and.include('deep');
    expect(all(element, 'img, script, a').map(({ href }) => href)).to.eql(['https://example.com/cat.png']);
    await search(element, 'bold <a>', '1 of 1');
  });

  it('goes on with a code block and a table past the end of a section of Markdown', async () => {
    const text = `~~~\n${'# code\n\n'.repeat(4000)}~~~\n\n| A |\n|---|\n${'| cell |\n'.repeat(4000)}| last |\n`;
    const element = await show({ result: say(text) });
    await click(element, 'Markdown');
    await search(element, '# code', '1 of 4,000');
    await search(element, 'last', '1 of 1');
    expect(all(element, 'td > mark.current')).to.have.length(1);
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
