import type { JsonObject } from '../../util/json/json.js';
import type { HostTransport } from '../types.js';

type Deliver = (message: JsonObject, extra?: unknown) => void;

export interface Interceptor {
  send(message: JsonObject, options: object | undefined): Promise<void>;
  receive(message: JsonObject, extra: unknown, deliver: Deliver): void;
  error?(error: Error): void;
  closed?(): void;
}

/**
 * Wraps a transport of either SDK line. Everything but messages passes straight through, so members that the
 * SDK looks for (`sessionId`, `hasPerRequestStream`, `setProtocolVersion`, `stderr`, `pid`…) need no list here.
 */
export function intercept<T extends HostTransport>(inner: T, interceptor: Interceptor): T {
  // Handlers that the host had already set keep working, as they do when the SDK connects.
  const own: HostTransport = {
    onmessage: inner.onmessage,
    onerror: inner.onerror,
    onclose: inner.onclose,
    start: () => inner.start(),
    close: () => inner.close(),
    send: (message, options) => interceptor.send(message as JsonObject, options),
  };
  const deliver: Deliver = (message, extra) => own.onmessage?.(message as never, extra as never);
  inner.onmessage = (message: JsonObject, extra?: unknown) => interceptor.receive(message, extra, deliver);
  inner.onerror = (error) => {
    interceptor.error?.(error);
    own.onerror?.(error);
  };
  inner.onclose = () => {
    interceptor.closed?.();
    own.onclose?.();
  };
  const isOwn = (key: string | symbol): boolean => Object.hasOwn(own, key);
  return new Proxy(own, {
    has: (_own, key) => isOwn(key) || key in inner,
    set: (_own, key, value) => Reflect.set(isOwn(key) ? own : inner, key, value),
    get(_own, key) {
      if (isOwn(key)) return Reflect.get(own, key) as unknown;
      const value: unknown = Reflect.get(inner, key);
      return typeof value === 'function' ? (value.bind(inner) as unknown) : value;
    },
  }) as T;
}
