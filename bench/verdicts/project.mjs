// A user's project with one server behind the proxy.
import { cpSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Journal } from './journal.mjs';

const CODE = 'server.mjs';
const FIXTURE = 'fixtures/data';
/** The panel and the agent are started with different environments. */
export const ENV = { TZ: 'UTC', LC_ALL: 'C.UTF-8', NO_PROXY: '127.0.0.1', DO_NOT_TRACK: '1' };

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
}

function policyOf({ name, readOnly = [], isScratch, writeFixture }) {
  return {
    version: 1,
    readOnly: readOnly.map((entry) => ({ server: name, ...entry })),
    scratch: isScratch ? { [name]: writeFixture ? { fixture: FIXTURE } : {} } : {},
  };
}

export class Project {
  #scope;

  constructor(scope, server, { hasPolicy }) {
    this.#scope = scope;
    this.server = server;
    this.hasPolicy = hasPolicy;
    const folder = realpathSync(scope.folder());
    this.root = join(folder, 'project');
    this.journal = new Journal(join(folder, 'journal.jsonl'));
    const entry = this.entry({ project: '${workspaceFolder}', run: '${env:MCP_INSPECTOR_RUN_DIR}' });
    const proxied = { command: process.execPath, args: [CODE, ...entry.command], env: entry.env };
    writeFiles(this.root, {
      // In VS Code's config, an entry's PATH would be added to the inherited one, and not replace it.
      '.mcp.json': { mcpServers: { [server.name]: proxied } },
      ...(hasPolicy && { '.mcp-inspector/policy.json': policyOf(server) }),
      ...server.files,
    });
    if (server.writeFixture) {
      this.fixture = join(this.root, FIXTURE);
      mkdirSync(this.fixture, { recursive: true });
      server.writeFixture(this.fixture);
    }
    this.setBugs({});
  }

  /** The server's own command and environment, given its project and run folders. */
  entry(folders) {
    const { command, env } = this.server.entry(folders);
    return { command, env: { ...ENV, ...env } };
  }

  /** Edits the code that the config names, as a user who brings in a bug does. */
  setBugs(bugs) {
    const options = {
      journal: this.journal.path,
      fixture: this.fixture && !this.hasPolicy ? FIXTURE : undefined,
      startsInRunFolder: this.server.startsInRunFolder,
      bugs,
    };
    const proxy = JSON.stringify(import.meta.resolve('./proxy.mjs'));
    writeFiles(this.root, { [CODE]: `import { proxy } from ${proxy};\n\nawait proxy(${JSON.stringify(options)});\n` });
  }

  /** Gives the root of a copy with another name and depth. */
  copy() {
    const root = join(realpathSync(this.#scope.folder()), 'elsewhere', 'checkout');
    cpSync(this.root, root, { recursive: true });
    return root;
  }
}
