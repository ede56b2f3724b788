// A preload. The suite's servers listen on every interface; this keeps them on loopback.
import dns from 'node:dns';
import { Server } from 'node:net';

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  const callback = rest.filter((argument) => typeof argument === 'function');
  if (typeof port !== 'number') throw new Error('Only listen(port) can be kept on loopback.');
  return listen.call(this, port, '127.0.0.1', ...callback);
};

// With a host, `listen` binds only after a look-up, but the suite reads its port at once.
const { lookup } = dns;
dns.lookup = (host, options, done) =>
  host === '127.0.0.1' && options?.all ? done(null, [{ address: host, family: 4 }]) : lookup(host, options, done);
