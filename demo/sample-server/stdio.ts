import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createSampleServer } from './server.js';

await createSampleServer().connect(new StdioServerTransport());
