import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';

const WHO = { NAME: 'Test', EMAIL: 'test@example.invalid' };
const ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => Object.entries(WHO).map(([key, value]) => [`GIT_${role}_${key}`, value])),
  ),
};

/** Makes `root` a repository with one commit on `main`. `git('stash pop')` must succeed; `git.tries` says if it did. */
export function gitIn(root) {
  const run = (line) => spawnSync('git', line.split(' '), { cwd: root, env: ENV, encoding: 'utf8' });
  const git = (line) => {
    const { status, stdout, stderr } = run(line);
    assert.equal(status, 0, `git ${line}: ${stdout}${stderr}`);
    return stdout;
  };
  git.tries = (line) => run(line).status === 0;
  git.commit = () => [git('add -A'), git('commit -q --allow-empty -m change')];
  /** As a user who shares the records file does. */
  git.commitRecords = () => [git.tries('add -f .vscode/inspector-records.json'), git.commit()];
  git('init -q -b main');
  git.commit();
  return git;
}
