import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inRepo } from '../support/cli.mjs';

const { scripts } = JSON.parse(readFileSync(inRepo('package.json'), 'utf8'));

test('the npm scripts are plain commands, which cmd.exe runs as a POSIX shell does', () => {
  for (const command of Object.values(scripts).flatMap((script) => script.split(' && '))) {
    const [program] = command.split(' ');
    assert.match(program, /^(node|npm|rollup|tsc|cem|eslint|lit-analyzer|dpdm|prettier|vite)$/);
    assert.doesNotMatch(command.replace(/"[^"$`]*"/g, ''), /[$`'*~;|&<>(){}]/);
  }
});
