import { html } from 'lit';
import { readBlock } from '../../../model/calls/content.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import type { CallWithBody } from '../../../model/types.js';
import { parseJson } from '../../../util/json/json.js';
import { tablesIn } from '../../../util/json/tables.js';
import { hasSameText, type JsonSource, sourceTextOf } from '../../../util/json/tree-walk.js';
import { type JsonNode, memberOf, parseTree } from '../../../util/json/tree.js';
import { looksLikeMarkdown } from '../../../util/text/markdown.js';
import { isDue, type Work } from '../../../util/work.js';
import { blockView, caption, UNKNOWN_BLOCK } from './blocks.js';
import { captioned, type Part } from './parts/part.js';
import { TablePart } from './parts/table-part.js';
import { jsonTextPart, textPart } from './parts/text-part.js';
import { TreePart } from './parts/tree-part.js';

/** A result, parsed for display. */
export interface Content {
  parts: Part[];
  /** A part for each array of like objects. */
  tables: Part[];
  /** Those of `parts` that may be Markdown, each with its text and its caption. */
  markdown: Map<Part, { text: string; caption: unknown }>;
}

const note = (text: string): Part => ({ lines: 1, draw: () => html`<p class="muted">${text}</p>` });

function* treeIn(text: string): Work<JsonSource | undefined> {
  return /^\s*[[{]/.test(text) ? yield* parseTree(text) : undefined;
}

class ContentBuilder implements Content {
  readonly parts: Part[] = [];
  readonly tables: Part[] = [];
  readonly markdown: Content['markdown'] = new Map();

  add(part: Part, heading?: unknown): Part {
    const whole = heading ? captioned(heading, part) : part;
    this.parts.push(whole);
    return whole;
  }

  *addValue(source: JsonSource, heading?: unknown): Work<void> {
    this.add(new TreePart(source), heading);
    for (const table of yield* tablesIn(source.root)) this.tables.push(new TablePart(source, table));
  }

  *addError(text: string): Work<void> {
    const tree = yield* parseTree(text);
    if (!tree) return void this.add(jsonTextPart(text));
    const [code, message, data] = ['code', 'message', 'data'].map((key) => memberOf(tree.root, key));
    const part = textPart(message?.value ?? '');
    this.add(
      { ...part, draw: (drawing) => html`<div class="fault">${part.draw(drawing)}</div>` },
      code && caption(`JSON-RPC error ${code.value}`),
    );
    if (data) yield* this.addValue({ text, root: data }, caption('Error data'));
  }

  *addResult(text: string, isRead: boolean): Work<void> {
    const tree = yield* parseTree(text);
    if (!tree) return void this.add(jsonTextPart(text), caption('This is nested too deep for a tree'));
    yield;
    const itemsOf = (key: string): JsonNode[] => {
      const list = memberOf(tree.root, key);
      return list?.type === 'array' ? list.children : [];
    };
    if (isRead) return yield* this.addRead(text, itemsOf('contents'), itemsOf('messages'));
    const blocks = itemsOf('content');
    const data = memberOf(tree.root, 'structuredContent');
    const structured = data && { text, root: data };
    let isRepeated = false;
    for (const root of blocks) {
      isRepeated = yield* this.addBlock({ text, root }, blocks.length === 1 ? structured : undefined);
      if (isDue(10)) yield;
    }
    if (structured)
      yield* this.addValue(structured, caption('Structured content', isRepeated && 'the text is the same'));
  }

  /** A resource's contents, or a prompt's messages. */
  private *addRead(text: string, contents: JsonNode[], messages: JsonNode[]): Work<void> {
    for (const root of contents) {
      const block = yield* parseTree(`{"type":"resource","resource":${root.source}}`);
      if (block) yield* this.addBlock(block, undefined);
    }
    for (const message of messages) {
      const [role, content = message] = ['role', 'content'].map((key) => memberOf(message, key));
      const first = this.parts.length;
      for (const root of content.type === 'array' ? content.children : [content])
        yield* this.addBlock({ text, root }, undefined);
      this.parts.splice(first, 0, { lines: 1, draw: () => html`<h3>${role?.value || 'no role'}</h3>` });
      if (isDue(10)) yield;
    }
  }

  /** Servers are told to repeat structured content as text. Such a block is left out, and gives true. */
  private *addBlock(source: JsonSource, structured: JsonSource | undefined): Work<boolean> {
    const block = readBlock(blockOf(source));
    if (block.kind === 'unknown') this.add(new TreePart(source), caption(UNKNOWN_BLOCK));
    else if (block.kind !== 'text') {
      const raw = parseJson(sourceTextOf(source, source.root));
      let view: unknown;
      this.add({ lines: block.kind === 'link' ? 3 : 8, draw: () => (view ??= blockView(raw)) });
    } else {
      const { text, uri, mimeType } = block;
      const heading = uri === undefined ? undefined : caption('resource', uri, mimeType);
      const tree = yield* treeIn(text);
      if (tree && structured && !heading && (yield* hasSameText(tree, structured))) return true;
      if (tree) yield* this.addValue(tree, heading);
      else {
        const part = this.add(text ? textPart(text) : note('Empty text'), heading);
        if (mimeType === 'text/markdown' || looksLikeMarkdown(text))
          this.markdown.set(part, { text, caption: heading });
      }
    }
    return false;
  }
}

/** The strings of a block and of its resource, which are all that `readBlock` looks at. */
function blockOf({ root }: JsonSource): unknown {
  const valueOf = (node: JsonNode, depth: number): unknown => {
    if (node.type !== 'object' || !depth) return node.type === 'string' ? node.value : undefined;
    return Object.fromEntries(node.children.map((member) => [member.key, valueOf(member, depth - 1)]));
  };
  return valueOf(root, 2);
}

function whyEmpty({ call }: CallWithBody): string {
  if (call.status === 'cancelled') return 'The call was cancelled before the server answered.';
  return hasEnded(call) ? 'The server returned no content.' : 'Waiting for the server…';
}

/** A call's error, its content blocks and its structured content. A bad block hides no other. A call of no tool is a `readView`. */
export function* readContent(result: CallWithBody): Work<Content> {
  const { error, result: text } = result.body;
  const content = new ContentBuilder();
  if (error !== undefined) yield* content.addError(error);
  if (text !== undefined) yield* content.addResult(text, !result.call.toolName);
  if (!content.parts.length) content.add(note(whyEmpty(result)));
  return content;
}
