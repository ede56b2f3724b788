import { HEADER_NAME } from '../../model/definitions/header-marks.js';
import { ExactNumber, isObject } from '../../util/json/json.js';

function encode(value: string): string {
  if (/^([!-~]([ -~\t]*[!-~])?)?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value)) return value;
  const bytes = Array.from(new TextEncoder().encode(value), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(''))}?=`;
}

/** The `Mcp-Param-*` headers that a schema's `x-mcp-header` marks ask for. The SDK leaves them out in browsers. */
export function paramHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isObject(schema)) return {};
  const name = schema['x-mcp-header'];
  const isPrimitive = ['string', 'number', 'boolean'].includes(typeof value) || value instanceof ExactNumber;
  if (typeof name === 'string' && HEADER_NAME.test(name) && isPrimitive) {
    return { [`Mcp-Param-${name}`]: encode(String(value)) };
  }
  if (!isObject(schema.properties) || !isObject(value)) return {};
  const nested = Object.entries(schema.properties).map(([key, property]) => paramHeaders(property, value[key]));
  return Object.assign({}, ...nested) as Record<string, string>;
}
