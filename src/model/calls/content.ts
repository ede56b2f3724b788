import { formatSize } from '../../util/format.js';
import { isObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import { compactJson, JsonText } from '../../util/json/text.js';
import type { CallError } from '../types.js';

/** A content block, checked. Whatever does not fit the protocol is `unknown`, and is shown raw. */
export type Block =
  | { kind: 'text'; text: string; uri?: string; mimeType?: string }
  | { kind: 'binary'; label: string; data: string; uri?: string; mimeType: string }
  | { kind: 'link'; uri: string; name?: string; description?: string; mimeType?: string }
  | { kind: 'unknown'; raw: unknown };

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function readBlock(raw: unknown): Block {
  const block = isObject(raw) ? raw : {};
  const { type } = block;
  const source = type === 'resource' && isObject(block.resource) ? block.resource : block;
  const uri = text(source.uri);
  const mimeType = text(source.mimeType);
  const data = type === 'resource' ? source.blob : source.data;
  if ((type === 'text' || type === 'resource') && typeof source.text === 'string') {
    return { kind: 'text', text: source.text, uri, mimeType };
  }
  if ((type === 'image' || type === 'audio' || type === 'resource') && typeof data === 'string') {
    return { kind: 'binary', label: type, data, uri, mimeType: mimeType ?? 'application/octet-stream' };
  }
  if (type === 'resource_link' && uri !== undefined) {
    const name = text(block.title) ?? text(block.name);
    return { kind: 'link', uri, name, description: text(block.description), mimeType };
  }
  return { kind: 'unknown', raw };
}

export function base64Size(data: string): number {
  return Math.floor((data.length * 3) / 4) - (data.endsWith('==') ? 2 : data.endsWith('=') ? 1 : 0);
}

function blockText(block: Block): string {
  switch (block.kind) {
    case 'text':
      return block.text;
    case 'binary': {
      const facts = [block.uri, block.mimeType, formatSize(base64Size(block.data))];
      return `[${block.label}: ${facts.filter(Boolean).join(', ')}]`;
    }
    case 'link':
      return `[resource link: ${[block.name, block.uri].filter(Boolean).join(', ')}]`;
    case 'unknown':
      return `[unknown block: ${stringifyJson(block.raw).replace(/[\w+/=]{200,}/g, '…')}]`;
  }
}

export interface Output {
  output: unknown[];
  structuredContent?: unknown;
  /** The result's exact text, from which `structuredContent` is shown. */
  resultText?: string;
  error?: CallError;
}

/** The structured content, in the exact text that the server sent. */
export function structuredText({ structuredContent, resultText }: Output): string | undefined {
  if (structuredContent === undefined) return undefined;
  return (resultText && new JsonText(resultText).get('structuredContent')?.text) ?? stringifyJson(structuredContent);
}

/** Whether the only block is a text copy of the structured content, ignoring white space. */
export function repeatsStructured(blocks: unknown[], structured: string | undefined): boolean {
  const [block] = blocks.length === 1 ? blocks.map(readBlock) : [];
  if (structured === undefined || block?.kind !== 'text' || block.uri !== undefined) return false;
  return block.text === structured || (compactJson(block.text) === compactJson(structured) && !!jsonInText(block.text));
}

/** A wire result's blocks and structured content, however malformed the rest is. */
export function outputOf(result: unknown): Output {
  if (!isObject(result)) return { output: [] };
  return { output: Array.isArray(result.content) ? result.content : [], structuredContent: result.structuredContent };
}

/** An output as text. Binary blocks are described. Without blocks, it is the structured content or the error. */
export function outputText(answer: Output): string {
  const { output, error } = answer;
  if (output.length) return output.map((block) => blockText(readBlock(block))).join('\n');
  return structuredText(answer) ?? error?.message ?? '';
}

/** The URL, if it is one that may be opened. */
export function webUrl(uri: unknown): string | undefined {
  return typeof uri === 'string' && /^https?:\/\//i.test(uri) && URL.canParse(uri) ? uri : undefined;
}
