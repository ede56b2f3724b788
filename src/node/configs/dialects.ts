import type { Fields } from '../../util/json/fields.js';
import { isObject, type JsonObject } from '../../util/json/json.js';

export interface Dialect {
  /** The table of servers, if it is not under one of the usual keys. */
  table?(top: Fields): Fields | undefined;
  /** An entry in the usual spelling. Undefined for one that is no server of ours to run. */
  entry(entry: JsonObject, name: string, top: JsonObject): JsonObject | undefined;
}

export const GEMINI: Dialect = {
  entry(entry, name, { mcp }) {
    const { allowed, excluded } = isObject(mcp) ? mcp : ({} as JsonObject);
    const isOff =
      (Array.isArray(excluded) && excluded.includes(name)) ||
      (Array.isArray(allowed) && allowed.length > 0 && !allowed.includes(name));
    return isOff ? { ...entry, disabled: true } : entry;
  },
};

export const OPENCODE: Dialect = {
  table: (top) => top.child('mcp')?.child('servers') ?? top.child('mcp'),
  entry({ type, command, environment, oauth, ...rest }) {
    // It only switches a server of another config on or off.
    if (!command && !rest.url) return undefined;
    const [program, ...args] = [command].flat();
    const { scope, ...client } = isObject(oauth) ? oauth : ({} as JsonObject);
    const signIn = isObject(oauth) && { oauth: { ...client, scopes: scope } };
    return { ...rest, ...signIn, ...(type !== 'remote' && { command: program, args, env: environment }) };
  },
};

export const ZED: Dialect = {
  table: (top) => top.child('context_servers'),
  entry({ source, command, ...rest }) {
    // An extension brings its own command.
    if (source === 'extension' || (!command && !rest.url)) return undefined;
    return {
      ...rest,
      ...(isObject(command) ? { command: command.path, args: command.args, env: command.env } : { command }),
    };
  },
};
