import { visit } from 'jsonc-parser';
import type { JsonObject } from '../../../util/json/json.js';
import { rewriteValue } from '../../../util/json/rewrite.js';
import { parseJsonFile } from '../../../util/json/syntax.js';
import { replaceSpans, type Span } from '../../secrets/find-escaped.js';
import { parseTest } from '../test-format.js';
import type { Test } from '../types.js';
import { type Scrubbing, withoutSecrets } from './without-secrets.js';

function commentsIn(text: string): Span[] {
  const spans: Span[] = [];
  visit(text, { onComment: (offset, length) => void spans.push([offset, offset + length]) });
  return spans;
}

function readable(text: string): Test | undefined {
  try {
    return parseTest(text).test;
  } catch {
    return undefined; // The edit mends a broken file.
  }
}

/** The new text of a test's file, without the secrets that it adds to what the file `was`. Its layout stays. */
export async function safeSource(
  text: string,
  was: string,
  scrubbing: Scrubbing,
): Promise<{ text: string; notes: string[] }> {
  const { name, test: written } = parseTest(text);
  const others = [name ?? '', ...commentsIn(text).map((span) => text.slice(...span))];
  const { test, notes, secrets } = await withoutSecrets(written, { ...scrubbing, others, earlier: readable(was) });
  const hide = (prose: string): string => (was.includes(prose) ? prose : secrets.hideText(prose));
  const { version, steps, cleanup } = test;
  const changes = {
    ...(version && { version }),
    ...(name && { name: hide(name) }),
    steps,
    ...(cleanup && { cleanup }),
  };
  const isHidden = others.some((prose) => hide(prose) !== prose);
  if (!notes.length && !isHidden) return { text, notes };
  const rewritten = rewriteValue(text, [], { ...(parseJsonFile(text) as JsonObject), ...changes });
  const safe = replaceSpans(rewritten, commentsIn(rewritten), hide);
  parseTest(safe);
  return { text: safe, notes: isHidden ? [...notes, 'A secret in the name or a comment is now [hidden].'] : notes };
}
