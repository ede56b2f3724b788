// The official example apps, and what a user does in each.
import assert from 'node:assert/strict';
import { eventually, inRepo } from './cli.mjs';
import { button, flag, pickTool, rows, showView } from './page.mjs';

const exampleServer = (name) => inRepo(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const configOf = (name) => ({ command: process.execPath, args: [exampleServer(name), '--stdio'] });

/** Entries for `.vscode/mcp.json`. */
export const EXAMPLE_CONFIGS = {
  clock: configOf('basic-vanillajs'),
  budget: configOf('budget-allocator'),
  cohorts: configOf('cohort-heatmap'),
};

/** The app's own document. `depth` counts the frames down to it; a webview has one more. */
export function appIn(scope, depth = 2) {
  const sandbox = scope.locator('mcpi-app .running iframe:visible').contentFrame();
  return Array.from({ length: depth - 1 }).reduce((outer) => outer.locator('iframe').contentFrame(), sandbox);
}

export const EXAMPLES = {
  async 'get-time'(app, panel) {
    const time = app.locator('#server-time');
    const first = await time.filter({ hasText: /^\d{4}-/ }).textContent();
    await button(app, 'Get Server Time').click();
    await button(panel, 'Allow once').click();
    await eventually(async () => assert.ok((await time.textContent()) > first));
  },
  async 'get-budget-data'(app) {
    await app.getByText('Allocated: $100,000 / $100,000').waitFor();
    await app.getByRole('slider').first().fill('35');
    await app.getByText('Allocated: $110,000 / $100,000').waitFor();
  },
  async 'get-cohort-data'(app, panel) {
    await button(panel, 'Allow while it runs').click();
    await app.getByText('M1', { exact: true }).waitFor();
    await app.getByRole('combobox').last().selectOption('weekly');
    await panel.getByText('2 calls made').waitFor();
  },
};

/** Executes an example's tool in a panel, and uses its app. */
export async function useExample(panel, tool, depth) {
  await pickTool(panel, tool);
  await button(panel, 'Execute').click();
  await button(panel.locator('mcpi-app:visible').first(), 'Start app').click();
  await EXAMPLES[tool](appIn(panel, depth), panel);
}

export async function startExamples(panel) {
  await showView(panel, 'Servers');
  for (const name of Object.keys(EXAMPLE_CONFIGS)) await button(panel.getByRole('tabpanel'), `Start ${name}`).click();
  await showView(panel, 'Tools');
  await panel.getByRole('option').filter({ hasText: 'get-cohort-data' }).waitFor();
  await panel.getByRole('option').filter({ hasText: 'get-budget-data' }).waitFor();
  await panel.getByRole('option').filter({ hasText: 'get-time' }).waitFor();
}

/** Takes the last call that the cohorts' app made. */
export async function flagAndRerunAppCall(panel) {
  await showView(panel, 'History');
  const row = rows(panel).filter({ hasText: 'weekly' }).last();
  await flag(panel, row, 'Wrong weeks');
  await row.getByText('Called by an app').waitFor();
  await button(row, 'Start app').waitFor();
  await button(row, 'Rerun').click();
  await button(row, 'Run anyway').click();
  await row.getByText('Latest output').first().waitFor();
}
