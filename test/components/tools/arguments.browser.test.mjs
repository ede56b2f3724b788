import { expect } from 'chai';
import {
  all,
  click,
  connected,
  eventually,
  find,
  focused,
  freshInspector,
  mount,
  press,
  say,
  serverWith,
  textOf,
  type,
  storeNameOf,
  storeOf,
} from '../../support/in-browser.mjs';

const STRING = { type: 'string' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });
const compact = (text) => text.replace(/\n */g, '').replaceAll('": ', '":');

/** Leaves a draft as an earlier visit would have. */
const leaveDraft = (inspector, text) =>
  localStorage.setItem(`mcp-inspector:${storeNameOf(inspector)}:draft:["s","t"]`, text);
const callsIn = (inspector) => storeOf(inspector).recordsOfTool('t', 0, Infinity);

/** Shows a tool with these parameters. `sent` calls it and returns the input of its record. */
async function open(inputSchema, { view = 'Form', draft } = {}) {
  const inspector = await connected({ t: { inputSchema, run: () => say('ok') } });
  if (draft) leaveDraft(inspector, draft);
  const root = mount(inspector, '<mcp-tools tool="t"></mcp-tools>');
  await click(root, view);
  const sent = async () => {
    const ended = new Promise((resolve) =>
      root.addEventListener(
        'mcp-telemetry',
        ({ detail }) => /^run-(completed|failed)/.test(detail.type) && resolve(detail),
      ),
    );
    await click(root, 'Execute');
    return compact((await storeOf(inspector).record((await ended).callId)).input);
  };
  const fill = async (name, text) => {
    const box = await find(root, 'textarea', name);
    box.focus();
    box.select();
    await (text ? type(text) : press('Backspace'));
    return box;
  };
  const choose = async (name, label) => {
    const select = await find(root, 'select', name);
    select.selectedIndex = [...select.options].findIndex(({ text }) => text === label);
    select.dispatchEvent(new Event('change'));
    return [...select.options].map(({ text }) => text);
  };
  return { inspector, root, sent, fill, choose };
}

describe('Execute', () => {
  it('uses a timeout that is still being typed, and remembers it', async () => {
    const inspector = await connected();
    const root = mount(inspector, '<mcp-tools tool="hang"></mcp-tools>');
    const field = await find(root, 'input', 'Timeout in seconds');
    field.focus();
    field.select();
    await type('0.2');
    await press('Control+Enter');
    await eventually(() => expect(textOf(root)).to.include('did not answer within 0.2 s'));

    // A store that finds what this one saved stands in for a reload.
    const next = freshInspector();
    for (const [key, value] of Object.entries(localStorage))
      localStorage.setItem(key.replace(storeNameOf(inspector), storeNameOf(next)), value);
    await next.connect({ name: 's', transport: serverWith({ t: { run: () => say('ok') } }) });
    expect((await find(mount(next, '<mcp-tools tool="t"></mcp-tools>'), 'input', 'Timeout in seconds')).value).to.equal(
      '0.2',
    );
  });

  it('keeps the newest call in the Result pane when an older one ends later', async () => {
    let finish;
    const slow = new Promise((resolve) => (finish = resolve));
    const inspector = await connected({ t: { run: ({ isSlow }) => (isSlow ? slow : say('Quick')) } });
    const root = mount(inspector, '<mcp-tools tool="t"></mcp-tools>');
    const older = inspector.callTool({ tool: 't', input: { isSlow: true } });
    await inspector.callTool({ tool: 't' });
    finish(say('Slow'));
    await older;
    await eventually(() => expect(textOf(all(root, 'mcpi-result')[0])).to.include('Quick'));
    await inspector.callTool({ tool: 't', input: { isSlow: true } });
    await eventually(() => expect(textOf(all(root, 'mcpi-result')[0])).to.include('Slow'));
  });
});

describe('the arguments form', () => {
  for (const [name, text] of Object.entries({ price: '19,99', labels: '{"a": ' })) {
    it(`keeps ${text} rather than switch to JSON without it`, async () => {
      const { root, fill } = await open(object({ price: { type: 'number' }, labels: { type: 'object' } }));
      const box = await fill(name, text);
      await click(root, 'JSON');
      await find(root, '[role=alert]', new RegExp(`Correct or clear this first. ${name}`));
      expect([box.isConnected, box.value]).to.eql([true, text]);
    });
  }

  it('shows faulty text again when the tool comes back, and does not send the value from before it', async () => {
    const rows = { type: 'array', items: object({ price: { type: 'number' } }) };
    const first = await open(object({ rows, labels: { type: 'object' } }), { draft: '{"rows":[{},{}]}' });
    const typed = { 'rows.1.price': '19,99', labels: '{"a": ' };
    for (const [name, text] of Object.entries(typed)) await first.fill(name, text);
    const comeBack = () => (
      document.body.replaceChildren(),
      mount(first.inspector, '<mcp-tools tool="t"></mcp-tools>')
    );
    let root = comeBack();
    for (const [name, text] of Object.entries(typed)) expect((await find(root, 'textarea', name)).value).to.equal(text);
    await click(root, 'Execute');
    await find(root, '[role=alert]', /Not sent. rows.1.price: Expected a number/);

    for (const name of Object.keys(typed)) await click(root, `Unset ${name}`);
    root = comeBack();
    for (const name of Object.keys(typed)) expect((await find(root, 'textarea', name)).value).to.equal('');
  });

  it("keeps each branch's values, and its faulty text, while a picker is elsewhere", async () => {
    const card = object({ number: STRING, cvc: { type: 'number' }, note: STRING }, { title: 'Card' });
    const bank = object({ iban: STRING, note: STRING }, { title: 'Bank', required: ['iban'] });
    const { root, sent, fill, choose } = await open(
      object({ pay: { oneOf: [card, bank, { ...STRING, title: 'Code' }] } }),
    );
    await choose('Kind of pay', 'Card');
    await fill('pay.number', '4242');
    await fill('pay.cvc', '1x');
    await choose('Kind of pay', 'Bank');
    await fill('pay.iban', 'NO93');
    await fill('pay.note', 'Shared');
    await choose('Kind of pay', 'Card');
    expect((await find(root, 'textarea', 'pay.cvc')).value).to.equal('1x');
    await fill('pay.cvc', '123');
    expect(JSON.parse(await sent()).pay).to.eql({ number: '4242', cvc: 123, note: 'Shared' });
    for (const branch of ['Code', 'unset', 'Bank']) await choose('Kind of pay', branch);
    expect(JSON.parse(await sent()).pay).to.eql({ iban: 'NO93', note: 'Shared' });
  });

  it('keeps unset, empty and null apart', async () => {
    const { root, sent, fill } = await open(
      object({ pet: { type: ['string', 'null'] }, tags: { type: 'array', items: STRING } }),
    );
    expect(await sent()).to.equal('{}');
    await fill('pet', 'otter');
    expect(await sent()).to.equal('{"pet":"otter"}');
    await fill('pet', '');
    await click(root, 'Add to tags');
    await click(root, 'Remove tags.0');
    expect(await sent()).to.equal('{"pet":"","tags":[]}');
    await click(root, 'pet is null');
    await click(root, 'Unset tags');
    expect(await sent()).to.equal('{"pet":null}');
    await fill('pet', 'x');
    expect(await sent()).to.equal('{"pet":"x"}');
  });

  it('offers choices, and sends them with their own types', async () => {
    const size = { anyOf: [{ enum: ['s', 'm'] }, { type: 'null' }] };
    const { sent, choose } = await open(object({ size, n: { oneOf: [{ const: 10 }, { const: 20 }] } }));
    expect(await choose('size', 'null')).to.eql(['unset', 's', 'm', 'null']);
    await choose('n', '20');
    expect(await sent()).to.equal('{"size":null,"n":20}');
    await choose('size', 'unset');
    expect(await sent()).to.equal('{"n":20}');
  });

  it('leaves typed numbers alone, and sends no unfinished one', async () => {
    const { inspector, root, sent, fill } = await open(object({ n: { type: 'number' } }), {
      draft: '{"keep":9007199254740995}',
    });
    for (const [typed, value] of [
      ['-3.05', '-3.05'],
      ['7.0', '7'],
      ['9007199254740993', '9007199254740993'],
    ]) {
      const box = await fill('n', typed);
      expect(await sent()).to.equal(`{"keep":9007199254740995,"n":${value}}`);
      expect(box.value).to.equal(typed);
    }
    const before = await callsIn(inspector);
    const box = await fill('n', '1e');
    await click(root, 'Execute');
    await find(root, '[role=alert]', /Not sent. n: Expected a number/);
    expect(focused()).to.equal(box);
    expect(await callsIn(inspector)).to.eql(before);
  });

  it('opens a recursive $ref on demand, with rows that the JSON view holds too', async () => {
    const node = object({ name: STRING, kids: { type: 'array', items: { $ref: '#/$defs/node' } } });
    const { root, fill } = await open(object({ tree: { $ref: '#/$defs/node' } }, { $defs: { node } }));
    await click(root, 'Add tree');
    for (const [index, name] of ['a', 'b'].entries()) {
      await click(root, 'Add to tree.kids');
      await eventually(() => expect(focused().ariaLabel).to.equal(`tree.kids.${index}.name`));
      await type(name);
    }
    await click(root, 'Remove tree.kids.0');
    await eventually(() => expect(focused().ariaLabel).to.equal('Add to tree.kids'));
    await fill('tree.name', 'top');
    await click(root, 'JSON');
    expect(compact((await find(root, 'mcpi-json-editor')).value)).to.equal(
      '{"tree":{"kids":[{"name":"b"}],"name":"top"}}',
    );
  });

  it('has a branch picker for oneOf at the root', async () => {
    const oneOf = ['id', 'mail'].map((key) => object({ [key]: STRING }, { required: [key] }));
    const { sent, fill, choose } = await open({ type: 'object', oneOf });
    expect(await choose('Kind of Value', 'mail')).to.eql(['id', 'mail']);
    await fill('mail', 'a@b');
    expect(await sent()).to.equal('{"mail":"a@b"}');
  });

  it('is remembered, but gives way to a draft that is not JSON', async () => {
    const { inspector, root } = await open(object({ a: STRING }));
    root.remove();
    const again = mount(inspector, '<mcp-tools></mcp-tools>');
    await find(again, 'textarea', 'a');
    again.remove();
    leaveDraft(inspector, '{"a":');
    const third = mount(inspector, '<mcp-tools></mcp-tools>');
    await find(third, '.cm-content');
    await click(third, 'Form');
    await find(third, '[role=alert]', /The form needs valid JSON/);
  });
});

describe('the arguments editor', () => {
  const schema = object({ qty: { type: 'integer' }, size: { enum: ['small', 'large'] } });

  it('marks a mismatch, and sends it unchanged', async () => {
    const { root, sent } = await open(schema, { view: 'JSON', draft: '{"qty":"007"}' });
    await find(root, '.cm-lintRange-warning', /007/);
    await find(root, '.banner.warning', /qty: .*integer/);
    expect(await sent()).to.equal('{"qty":"007"}');
  });

  it('names a syntax error, and sends nothing', async () => {
    const { inspector, root } = await open(schema, { view: 'JSON' });
    for (const [text, cause] of [
      ['{"qty":1,}', /trailing comma/],
      ['{/* a */}', /comments/],
      ['{“qty”:1}', /Curly/],
    ]) {
      const editor = await find(root, '.cm-content');
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      editor.focus();
      await press('Control+a');
      editor.dispatchEvent(Object.assign(new Event('paste', { bubbles: true, cancelable: true }), { clipboardData }));
      await eventually(() => expect(all(root, 'mcpi-json-editor')[0].value).to.equal(text));
      await click(root, 'Execute');
      await find(root, '[role=alert]', cause);
      await find(root, '.cm-lintRange-error');
    }
    expect(await callsIn(inspector)).to.eql([]);
  });

  it('completes keys and values, without rendering the tool list', async () => {
    const { root, sent } = await open(schema, { view: 'JSON' });
    (await find(root, '.cm-content')).focus();
    await find(root, '[role=option]');
    let renders = 0;
    all(root, 'mcpi-tools-view')[0].addController({ hostUpdated: () => renders++ });
    await press('ArrowRight');
    for (const [typed, label] of [
      ['"si', /size/],
      ['"la', /large/],
    ]) {
      await type(typed);
      await eventually(() => {
        const option = all(root, '.cm-tooltip-autocomplete li').find(({ textContent }) => label.test(textContent));
        option.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
        expect(all(root, 'mcpi-json-editor')[0].value).to.match(label);
      });
    }
    expect(renders).to.equal(0);
    expect(await sent()).to.equal('{"size":"large"}');
  });
});

describe('calling', () => {
  it('renders a window of a long list, and gives help on focus', async () => {
    const tools = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`t${n}`, { run: () => say('ok') }]));
    const _meta = { documentationUrl: 'https://example.invalid/docs' };
    tools.last = { description: 'Feeds otters', annotations: { readOnlyHint: true }, _meta, run: () => say('ok') };
    const root = mount(await connected(tools), '<mcp-tools></mcp-tools>');
    await find(root, '[role=option]');
    expect(all(root, '[role=option]').length).to.be.below(150);
    const list = await find(root, '[role=listbox]');
    list.focus();
    await press('End');
    const last = await find(root, '[role=option]', /^last/);
    expect(list.getAttribute('aria-activedescendant')).to.equal(last.id);
    expect(last.getBoundingClientRect().bottom).to.be.closeTo(list.getBoundingClientRect().bottom, 1);
    (await find(root, 'input', 'Search tools')).focus();
    await type('otters');
    await find(root, '[role=option]', /^last/);
    await press('ArrowDown');
    await find(root, '[role=tooltip]', /Feeds otters Server: s Hints: Read-only/);
    await press('Enter');
    expect((await find(root, 'a', 'Documentation')).href).to.equal(_meta.documentationUrl);
  });

  it('shows several calls with progress, and cancels one by keyboard', async () => {
    const run = async (_input, { mcpReq: { notify, _meta } }) => {
      await notify({
        method: 'notifications/progress',
        params: { progressToken: _meta.progressToken, progress: 1, total: 4 },
      });
      return new Promise(() => {});
    };
    const inspector = await connected({ slow: { run } });
    const root = mount(inspector, '<mcp-tools tool="slow"></mcp-tools>');
    await click(root, 'Execute');
    await click(root, 'Execute');
    await eventually(() => expect(all(root, 'progress').map(({ position }) => position)).to.eql([0.25, 0.25]));
    await find(root, '[role=status]', /slow: running/);
    const cancel = await find(root, 'button', 'Cancel');
    await eventually(() => (cancel.focus(), expect(focused()).to.equal(cancel)));
    await press('Enter');
    await find(root, '[role=status]', /slow: Cancelled/);
    expect(all(root, 'progress')).to.have.length(1);
    expect(focused().ariaLabel).to.equal('Outcome');
    await inspector.disconnect();
  });

  it('queues a call while its server connects, and uses the timeout that was typed', async () => {
    const start = serverWith({ hang: { run: () => new Promise(() => {}) } });
    let gate;
    const inspector = freshInspector();
    await inspector.connect({ name: 's', transport: async () => (await gate?.promise, start()) });
    const root = mount(inspector, '<mcp-tools tool="hang"></mcp-tools>');
    const timeout = await find(root, 'input', 'Timeout in seconds');
    timeout.value = '0.2';
    timeout.dispatchEvent(new Event('change'));
    gate = Promise.withResolvers();
    await click(mount(inspector, '<mcp-servers></mcp-servers>'), 'Reconnect s');
    await click(root, 'Execute');
    await find(root, '.calls li', /Queued hang/);
    gate.resolve();
    await find(root, 'mcpi-result', /did not answer within 0.2 s/);
  });

  it('keeps what is typed when the list changes, and clears a tool that vanishes', async () => {
    let server, first;
    const transport = serverWith({}, (made) => (first = (server = made).registerTool('a', {}, () => say('a'))));
    const inspector = freshInspector();
    await inspector.connect({ name: 's', transport });
    const root = mount(inspector, '<mcp-tools tool="a"></mcp-tools>');
    const editor = await find(root, '.cm-content');
    editor.focus();
    await press('ArrowRight');
    await type('"x":1');
    server.registerTool('b', {}, () => say('b'));
    await find(root, '[role=option]', /^b/);
    expect(focused()).to.equal(editor);
    expect(editor.textContent).to.equal('{"x":1}');
    first.remove();
    await eventually(() => expect(textOf(root)).to.contain('a is no longer offered'));
  });
});
