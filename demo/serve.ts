// `npm start`: serves the built demo through the bridge, with this checkout as the project.
import { fileURLToPath } from 'node:url';
import { launchBridge, portFor } from '../src/node/bridge/launch.js';
import { loadSite } from '../src/node/bridge/site.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, wholeNumber } from '../src/node/usage.js';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { values } = parseCommandLine(process.argv.slice(2), {
  ...ROOT_OPTION,
  port: { type: 'string' },
  'no-open': { type: 'boolean' },
});
const files = projectFiles(values.root);

const site = await loadSite(here('dist'));
// Tells the pages that they are not static files, even in a tab that has no token.
for (const [path, page] of site) {
  if (path.endsWith('.html')) page.body = page.body.toString().replace('<html', '<html data-bridge');
}

await launchBridge({
  files,
  // From source, so that a fix in sample-server/ needs no build.
  servers: [
    {
      name: 'sample-shop',
      root: files.root,
      command: process.execPath,
      args: ['--import', 'tsx', here('sample-server/stdio.ts')],
      cwd: here('.'),
    },
  ],
  site,
  watch: { all: true, paths: { folder: here('.'), patterns: ['sample-server'] } },
  usualPort: portFor(`demo ${files.id}`),
  port: wholeNumber('--port', values.port, 65_535),
  openInBrowser: !values['no-open'],
});
