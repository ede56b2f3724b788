// Preloaded under Wine: version 8 lacks the socket option TCP_KEEPALIVE, which `fetch` sets and cannot connect without.
import { Socket } from 'node:net';

Socket.prototype.setKeepAlive = function () {
  return this;
};
