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

await launchBridge({
  files,
  // From source, so that a fix in sample-server/ needs only Restart in the panel.
  servers: [
    {
      name: 'sample-shop',
      command: process.execPath,
      args: ['--import', 'tsx', here('sample-server/stdio.ts')],
      cwd: here('.'),
    },
  ],
  site: await loadSite(here('dist')),
  usualPort: portFor(`demo ${files.id}`),
  port: wholeNumber('--port', values.port, 65_535),
  openInBrowser: !values['no-open'],
});
