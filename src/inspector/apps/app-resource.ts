import { APP_MIME_TYPE, uiOf } from '../../model/definitions/app.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { RequestOptions } from '../../transport/types.js';
import type { Server } from '../servers/server.js';

export interface AppResource {
  html: string;
  /** As the server declared it. */
  csp: unknown;
}

function htmlOf({ text, blob }: JsonObject): string {
  if (typeof text === 'string') return text;
  if (typeof blob !== 'string') throw new Error('It has neither text nor a blob.');
  return new TextDecoder().decode(Uint8Array.from(atob(blob), (char) => char.charCodeAt(0)));
}

/** A server may declare the policy in its list of resources alone. */
async function listedCsp(server: Server, uri: string): Promise<unknown> {
  await server.refresh('resources', 'use');
  return uiOf(server.resources.value.items.find((item) => item.uri === uri)).csp;
}

/** Reads an app afresh, so that its author sees each edit. */
export async function readApp(server: Server, uri: string, options: RequestOptions): Promise<AppResource> {
  try {
    if (!uri.startsWith('ui://')) throw new Error('Its address must start with ui://.');
    const { connection } = await server.ready();
    const { contents } = await connection.request('resources/read', { uri }, options);
    const items = Array.isArray(contents) ? contents.filter(isObject) : [];
    const content = items.find((item) => item.uri === uri) ?? items[0];
    if (!content) throw new Error('The server sent no contents.');
    const type = String(content.mimeType ?? 'missing');
    if (type.replace(/[\s"]/g, '').toLowerCase() !== APP_MIME_TYPE)
      throw new Error(`Its mimeType is ${type}, and must be ${APP_MIME_TYPE}.`);
    return { html: htmlOf(content), csp: uiOf(content).csp ?? (await listedCsp(server, uri)) };
  } catch (cause) {
    throw new Error(`The app ${uri} could not be read. ${messageOf(cause)}`, { cause });
  }
}
