import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { fromNpm } from '../install.mjs';
import { writeFiles } from '../project.mjs';
import { FAILS, read, write } from './calls.mjs';

const GIT_ENV = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };

/** Its commits have fixed dates, so their hashes are data. */
function writeRepository(folder) {
  const repository = join(folder, 'repo');
  let day = 0;
  const git = (...args) => {
    const date = `2024-03-1${day}T10:00:00Z`;
    const env = { PATH: process.env.PATH, ...GIT_ENV, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    execFileSync('git', args, { cwd: repository, env, stdio: 'pipe' });
  };
  const commit = (message, files) => {
    day++;
    writeFiles(repository, files);
    git('add', '.');
    git('commit', '-m', message);
  };
  writeFiles(repository, { 'README.md': '# Mill\n' });
  git('init', '--initial-branch=main', '--template=');
  git('config', 'user.name', 'Fixture');
  git('config', 'user.email', 'fixture@example.invalid');
  commit('Start the price list', { 'prices.txt': 'kettle 24\nteapot 18\n' });
  git('checkout', '-b', 'stock');
  commit('Count the stock', { 'stock.txt': 'kettle 3\n' });
  git('checkout', 'main');
  commit('Sell strainers', { 'prices.txt': 'kettle 24\nteapot 18\nstrainer 3\n' });
  commit('Describe the shop', { 'README.md': '# Mill\n\nOpen on 5 days.\n' });
  writeFiles(repository, { 'prices.txt': 'kettle 26\nteapot 18\nstrainer 3\n', 'todo.txt': 'Order cups\n' });
}

export function install({ cache, version = '2.15.3' }) {
  const script = join(fromNpm(cache, '@cyanheads/git-mcp-server', version), 'dist/index.js');
  const path = 'repo';
  const setup = [write('git_set_working_dir', { path, validateGitRepo: true })];
  return {
    entry: ({ run }) => ({
      command: [process.execPath, script],
      env: {
        ...GIT_ENV,
        MCP_TRANSPORT_TYPE: 'stdio',
        OTEL_ENABLED: 'false',
        GIT_SIGN_COMMITS: 'false',
        GIT_BASE_DIR: run,
        LOGS_DIR: `${run}/logs`,
      },
    }),
    // A call's input cannot name the run folder, so its paths are relative to it.
    startsInRunFolder: true,
    writeFixture: writeRepository,
    isScratch: true,
    readOnly: [{ tool: 'git_branch', input: { path, mode: 'list' } }],
    bugsPerCall: 6,
    calls: [
      read('git_status', { path }),
      read('git_log', { path }),
      read('git_diff', { path }),
      read('git_blame', { path, filePath: 'prices.txt' }),
      read('git_branch', { path, mode: 'list' }),
      read('git_show', { path, object: 'no-such-branch' }, FAILS),
      write('git_add', { path, paths: ['todo.txt'] }),
      write('git_commit', { path, message: 'Raise the price of kettles', filesToStage: ['prices.txt'] }),
      write('git_merge', { path, branch: 'stock' }),
      write('git_stash', { path, mode: 'push', message: 'New prices' }),
      write('git_tag', { path, mode: 'create', tagName: 'v1.2.0', message: 'Strainers', annotated: true }),
      read('git_log', { maxCount: 2 }, { setup }),
    ],
  };
}
