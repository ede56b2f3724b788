/* eslint-disable @typescript-eslint/no-require-imports -- An extension is CommonJS. */
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

/** Reads the tool's input from input.json beside this file, and writes what came of it to outcome.json. */
async function invoke() {
  const input = JSON.parse(readFileSync(join(__dirname, 'input.json'), 'utf8'));
  const outcome = await vscode.lm.invokeTool('inspector_records', { input }).then(
    ({ content }) => ({ report: JSON.parse(content[0].value) }),
    (error) => ({ error: error.message }),
  );
  writeFileSync(join(__dirname, 'outcome.json'), JSON.stringify(outcome));
}

exports.activate = ({ subscriptions }) =>
  void subscriptions.push(vscode.commands.registerCommand('probe.invoke', invoke));
