import { expect } from 'chai';
import { workbenchOf } from '../../../src/inspector/workbench/workbench.ts';
import { all, click, connected, eventually, find, mount, say, serverWith, type } from '../../support/in-browser.mjs';

const runnerIn = (inspector, attributes) =>
  mount(inspector, `<mcp-tool-runner ${attributes}></mcp-tool-runner>`).firstElementChild;

describe('<mcp-tool-runner>', () => {
  it("executes the host's input in a 480 px drawer, and leaves the user's draft alone", async () => {
    const inspector = await connected();
    const choice = { server: 's', name: 'sum' };
    inspector.use(workbenchOf).saveDraft(choice, '{"a":1}');
    const tag = Object.assign(runnerIn(inspector, 'tool="sum"'), { input: { a: 20, b: 22 } });
    tag.style.width = '480px';
    (await find(tag, '.cm-content')).focus();
    await type(' ');
    // As a framework does on each render.
    tag.input = { a: 20, b: 22 };
    await click(tag, 'Execute');
    await find(tag, '[role=group][aria-label=Result]', 'Result');
    await find(tag, 'mcpi-result', /42/);
    expect((await find(tag, 'mcpi-arguments')).text).to.match(/^ \{/);
    expect(inspector.use(workbenchOf).draft(choice)).to.equal('{"a":1}');
    const { right } = tag.getBoundingClientRect();
    expect(all(tag, 'button, input').filter((part) => part.getBoundingClientRect().right > right)).to.deep.equal([]);
  });

  it('never guesses between two servers that have the tool', async () => {
    const inspector = await connected({ search: { run: () => say('from s') } });
    await inspector.connect({ name: 't', transport: serverWith({ search: { run: () => say('from t') } }) });
    const [asking, scoped] = ['', 'server-name="s"'].map((scope) => runnerIn(inspector, `tool="search" ${scope}`));
    await click(asking, 'Use t');
    for (const tag of [asking, scoped]) await click(tag, 'Execute');
    await find(asking, 'mcpi-result', /from t/);
    await find(scoped, 'mcpi-result', /from s/);
  });

  it('says when no server has the tool, and follows a change of tool', async () => {
    const tag = runnerIn(await connected(), 'tool="nope"');
    await find(tag, 'p', 'No connected server has a tool called "nope".');
    tag.tool = 'wipe';
    await eventually(() => expect(all(tag, '.destructiveHint')).to.have.length(1));
  });
});
