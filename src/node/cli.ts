import module from 'node:module';
import { messageOf } from '../util/errors.js';
import { didYouMean } from '../util/text/nearest.js';
import { PRODUCT } from '../model/product.js';
import { guardConsole } from './terminal.js';
import { UsageError } from './usage.js';
import type * as Offerings from './commands/offerings.js';

interface Command {
  usage: string;
  summary: string;
  /** Loaded on use, so that one command does not wait for another's libraries. */
  load(): Promise<{ run(args: string[]): Promise<number> }>;
}

const offerings = (): Promise<typeof Offerings> => import('./commands/offerings.js');

const COMMANDS: Record<string, Command> = {
  open: {
    usage: '[--watch] [--watch-path PATH]… [--port N] [--no-open] [SERVER]',
    summary: 'Serve the panel on loopback, bridged to the servers and the project; with --watch, rerun on a save',
    load: () => import('./commands/open.js'),
  },
  agent: {
    usage: "[--allow-destructive] [--records URL [--records-header 'K: V']…] [SERVER]",
    summary: "Serve the inspector's tools to a coding agent, as an MCP server on stdio",
    load: () => import('./commands/agent.js'),
  },
  tools: {
    usage: '[TOOL] [--json] [SERVER]',
    summary: "List a server's tools, or show one",
    load: () => import('./commands/tools.js'),
  },
  call: {
    usage: 'TOOL [--input JSON|-] [--meta JSON] [--timeout MS] [--select PATH] [--json] [SERVER]',
    summary: 'Call a tool and print its output; exit 1 if the call failed',
    load: () => import('./commands/call.js'),
  },
  resources: {
    usage: '[--json] [SERVER]',
    summary: "List a server's resources and their templates",
    load: async () => ({ run: (await offerings()).resources }),
  },
  read: {
    usage: 'URI [--timeout MS] [--select PATH] [--json] [SERVER]',
    summary: 'Print a resource',
    load: async () => ({ run: (await offerings()).read }),
  },
  prompts: {
    usage: '[--json] [SERVER]',
    summary: "List a server's prompts",
    load: async () => ({ run: (await offerings()).prompts }),
  },
  prompt: {
    usage: 'NAME [--input JSON|-] [--timeout MS] [--select PATH] [--json] [SERVER]',
    summary: "Print a prompt's messages",
    load: async () => ({ run: (await offerings()).prompt }),
  },
  records: {
    usage: "[--file F|URL [--records-header 'K: V']…] [--tool T] [--rating bad|good|all] [--limit N] [--no-body]",
    summary: 'Print what inspector_records returns, as JSON',
    load: () => import('./commands/records.js'),
  },
  test: {
    usage: '[ID…] [--junit FILE] [--update] [--watch] [SERVER]',
    summary: 'Run saved tests; exit 1 on a failure, 2 on bad usage',
    load: () => import('./commands/test.js'),
  },
  cover: {
    usage: '[--write] [--json] [SERVER]',
    summary: 'Say which tools have tests, try drafted inputs, and with --write save proven tests; exit 1 on a fault',
    load: () => import('./commands/cover.js'),
  },
  compare: {
    usage: '--base BASE [--markdown FILE] [--json] [SERVER]',
    summary: 'Replay tests, records and logs on two versions; exit 1 on a difference or a breaking change',
    load: () => import('./commands/compare.js'),
  },
  check: {
    usage: '[--update] [--json] [SERVER]',
    summary: 'Lint the definitions, and compare them with their snapshot; exit 1 on an error or a breaking change',
    load: () => import('./commands/check.js'),
  },
  tap: {
    usage: 'SERVER',
    summary: 'Stand between a real client and its server, and log the calls',
    load: () => import('./commands/tap.js'),
  },
};

const HELP = `Usage: ${PRODUCT.name} COMMAND [--root DIR] [OPTIONS]

${Object.entries(COMMANDS)
  .map(([name, { usage, summary }]) => `  ${name} ${usage}\n      ${summary}`)
  .join('\n')}

SERVER is one of:
  [--name NAME] [--header 'K: V']… URL
  [--name NAME] [--env K=V]… -- COMMAND ARGS…
  [--name NAME] [--env K=V]… [--header 'K: V']… --config FILE

--protocol REVISION makes any of them speak only that revision. BASE is a server's name, a URL or a quoted command.
With no SERVER, every command but tap uses the project's MCP configs, and --name picks one of their servers.
The project root is --root, else MCP_INSPECTOR_PROJECT_ROOT, else the working directory.`;

async function main(words: string[]): Promise<number> {
  const [name = '', ...args] = words;
  const own = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  const wantsHelp = name === 'help' || own.includes('--help') || own.includes('-h');
  if (wantsHelp || name === '--version') {
    console.log(wantsHelp ? HELP : PRODUCT.version);
    return 0;
  }
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (command) return (await command.load()).run(args);
  const fault = name ? `Unknown command "${name}".${didYouMean(name, Object.keys(COMMANDS))}` : 'No command was given.';
  throw new UsageError(`${fault}\n\n${HELP}`);
}

// From Node 22 on. A command then spends less time loading its libraries.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();
guardConsole();
try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(`${PRODUCT.name}: ${messageOf(error)}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
