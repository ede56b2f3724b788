import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { SOCKET_PROTOCOL } from '../../model/servers/bridge-protocol.js';
import { messageOf } from '../../util/errors.js';
import type { Channel, HostedServer, HostFrame, PageFrame } from '../../transport/links/channel.js';
import type { NodeFiles } from '../node-files.js';
import { openPaced } from '../servers/paced-channel.js';
import { MAX_MESSAGE_BYTES } from '../servers/stdio-channel.js';
import type { SourceHost } from '../watch/source-host.js';

/**
 * Carries each channel on a WebSocket: a server lives as long as its socket, and, unlike streamed responses,
 * sockets do not use up the six connections that a browser shares among all tabs of one origin.
 */
export class ServerSockets {
  private readonly channels = new Map<WebSocket, Channel>();
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // Naming our protocol keeps the token, which is offered beside it, out of the response.
    handleProtocols: () => SOCKET_PROTOCOL,
  });

  accept(request: IncomingMessage, stream: Duplex, head: Buffer, server: HostedServer): void {
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      // On a restart, the old socket may still be closing. Its server must count as stopping before the next one starts.
      for (const [other, channel] of this.channels) if (other.readyState !== other.OPEN) void channel.close();
      this.carry(socket, server);
    });
  }

  /** A socket on which the page hears of changes to the project's files. */
  acceptWatcher(request: IncomingMessage, stream: Duplex, head: Buffer, files: NodeFiles): void {
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      socket.on(
        'close',
        files.watch((news) => socket.send(JSON.stringify(news))),
      );
    });
  }

  /** A socket on which the page hears of saves. Any message from it says that the user is looking at it. */
  acceptSaves(request: IncomingMessage, stream: Duplex, head: Buffer, sources: SourceHost): void {
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      const { lead, stop } = sources.listen((news) => socket.send(JSON.stringify(news)));
      socket.on('error', () => socket.terminate());
      socket.on('message', lead).on('close', stop);
    });
  }

  async close(): Promise<void> {
    this.sockets.close();
    const closing = [...this.channels.values()].map((channel) => channel.close());
    for (const socket of this.sockets.clients) socket.terminate();
    await Promise.all(closing);
  }

  private carry(socket: WebSocket, server: HostedServer): void {
    const send = (frame: HostFrame): void => {
      socket.send(JSON.stringify(frame));
      if (frame.type === 'closed') socket.close();
    };
    const fail = (error: unknown): void =>
      send({ type: 'closed', reason: `The bridge failed: ${messageOf(error)}`, unreachable: true, permanent: true });
    socket.on('error', fail);
    let channel: Channel;
    try {
      channel = openPaced(server.open, send);
    } catch (error) {
      return fail(error);
    }
    this.channels.set(socket, channel);
    socket.on('message', (data) => {
      try {
        channel.send(JSON.parse(String(data)) as PageFrame);
      } catch (error) {
        fail(error);
      }
    });
    socket.on('close', () => void Promise.resolve(channel.close()).finally(() => this.channels.delete(socket)));
  }
}
