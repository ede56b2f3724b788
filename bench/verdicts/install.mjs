// Installs the pinned servers. They are no dependencies of this package.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onPath } from '../../scripts/browser.mjs';

function run(command, args, what) {
  const { status, error, stderr } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (status !== 0) throw new Error(`Cannot install ${what}: ${error?.message ?? stderr}`);
}

/** Runs `install` in a folder of its own, unless an earlier run has finished it. */
function cached(cache, packages, install) {
  const folder = join(cache, createHash('sha256').update(packages.join()).digest('hex').slice(0, 12));
  const mark = join(folder, 'installed.txt');
  if (existsSync(mark)) return folder;
  console.error(`Installing ${packages.join(', ')} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  install(folder);
  writeFileSync(mark, packages.join('\n'));
  return folder;
}

/** Gives the folder of an npm package. */
export function fromNpm(cache, name, version) {
  const spec = `${name}@${version}`;
  const folder = cached(cache, [spec], (prefix) => {
    mkdirSync(prefix, { recursive: true });
    run('npm', ['install', spec, '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund'], spec);
  });
  return join(folder, 'node_modules', name);
}

/** Gives the `bin` folder of a conda environment. */
export function fromCondaForge(cache, packages) {
  const folder = cached(cache, packages, (prefix) => {
    const what = packages.join(', ');
    if (!onPath(['micromamba'])) {
      throw new Error(
        `micromamba is not on PATH, and it installs ${what} from conda-forge. ` +
          'Install it, or use the servers that need only npm: --servers memory,filesystem,git,playwright',
      );
    }
    run(
      'micromamba',
      ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages],
      what,
    );
  });
  return join(folder, 'bin');
}
