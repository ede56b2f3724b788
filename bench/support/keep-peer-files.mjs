// Loaded into a peer's server. It changes one header of its static files.
import { ServerResponse } from 'node:http';
import { isFile, KEPT } from './cached-files.mjs';

const { writeHead } = ServerResponse.prototype;

ServerResponse.prototype.writeHead = function (status, ...rest) {
  if (status !== 200 || !isFile(this.req.url)) return writeHead.call(this, status, ...rest);
  const headers = rest.find((part) => typeof part === 'object') ?? {};
  for (const [name, value] of Object.entries(headers)) this.setHeader(name, value);
  this.setHeader('cache-control', KEPT);
  return writeHead.call(this, status);
};
