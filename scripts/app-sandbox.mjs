import { readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';

const PAGE = 'app-sandbox.html';

/** A Rollup plugin that puts the apps' sandbox page beside the file whose code refers to it. */
export const appSandbox = {
  name: 'app-sandbox',
  generateBundle(_options, bundle) {
    for (const { fileName, moduleIds } of Object.values(bundle)) {
      const user = moduleIds?.find((id) => id.endsWith('sandbox-frame.ts'));
      if (!user) continue;
      const source = readFileSync(join(dirname(user), PAGE));
      this.emitFile({ type: 'asset', fileName: posix.join(posix.dirname(fileName), PAGE), source });
    }
  },
};
