// Serves @mcp-use/inspector on loopback, since its own command has no host option. It takes the path of its entry.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';

const { mountInspector } = await import(pathToFileURL(process.argv[2]).href);
const server = createServer(toNodeHandler({ fetch: mountInspector({ basePath: '', autoConnectUrl: null }) }));
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
