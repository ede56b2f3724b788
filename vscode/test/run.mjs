// `npm run test:vscode`. VSIX names an extension that is built already.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onPath } from '../../scripts/browser.mjs';
import { packageExtension } from '../package-extension.mjs';

/** `CODE_SERVER`, else one on PATH, else conda-forge's, which is installed once into the temporary folder. */
function findCodeServer() {
  const { CODE_SERVER } = process.env;
  if (CODE_SERVER && !existsSync(CODE_SERVER)) throw new Error(`CODE_SERVER is ${CODE_SERVER}, which does not exist.`);
  if (CODE_SERVER) return [join(CODE_SERVER, 'bin/code-server'), CODE_SERVER].find(existsSync);
  const prefix = join(tmpdir(), 'code-server');
  const installed = join(prefix, 'bin/code-server');
  const found = onPath(['code-server']) ?? [installed].find(existsSync);
  if (found) return found;
  if (!onPath(['micromamba'])) {
    throw new Error(
      'This test needs code-server. Set CODE_SERVER to its path, or install micromamba, which fetches it from conda-forge.',
    );
  }
  const args = ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'code-server'];
  if (spawnSync('micromamba', args, { stdio: 'inherit' }).status === 0) return installed;
  throw new Error('micromamba could not install code-server. Install it yourself, and set CODE_SERVER to its path.');
}

try {
  const CODE_SERVER = resolve(findCodeServer());
  const VSIX = resolve(process.env.VSIX || (await packageExtension()));
  const files = ['extension.test.mjs', 'watching.test.mjs', 'apps.test.mjs'].map((name) =>
    join(import.meta.dirname, name),
  );
  const args = ['--test', '--test-reporter=spec', '--test-concurrency=1', ...files];
  const env = { ...process.env, CODE_SERVER, VSIX };
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit', env }).status ?? 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
