// All that a page needs from the MCP client, behind one import, so that it arrives as one chunk.
export { Connection } from './connection/connection.js';
export { watchSignIns } from './links/sign-in-watch.js';
