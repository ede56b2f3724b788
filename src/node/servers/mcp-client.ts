import { preloadSchemas } from '@modelcontextprotocol/client';

export { Connection } from '../../transport/connection/connection.js';

// The SDK would build its schemas on the first answer. This module loads while the server starts, when there is time.
preloadSchemas();
