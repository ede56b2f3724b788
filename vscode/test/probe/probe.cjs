/* eslint-disable @typescript-eslint/no-require-imports -- An extension is CommonJS. */
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

/** Reads a tool's name and input from input.json beside this file, and writes what came of it to outcome.json. */
async function invoke() {
  const { tool, input } = JSON.parse(readFileSync(join(__dirname, 'input.json'), 'utf8'));
  // The editor puts a prefix before the name of an MCP server's tool.
  const names = vscode.lm.tools.map((known) => known.name);
  const name = names.includes(tool) ? tool : (names.find((known) => known.endsWith(`_${tool}`)) ?? tool);
  // An MCP tool's error comes as a result, in plain text.
  const outcome = await vscode.lm.invokeTool(name, { input }).then(
    ({ content: [{ value }] }) => (value.startsWith('{') ? { report: JSON.parse(value) } : { error: value }),
    (error) => ({ error: error.message }),
  );
  writeFileSync(join(__dirname, 'outcome.json'), JSON.stringify(outcome));
}

exports.activate = ({ subscriptions }) =>
  void subscriptions.push(vscode.commands.registerCommand('probe.invoke', invoke));
