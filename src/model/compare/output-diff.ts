import { readBlock } from '../calls/content.js';
import { statusLabel } from '../labels.js';
import { jsonInText, stringifyJson } from '../../util/json/json.js';
import { firstLines, lineDiff } from '../../util/line-diff.js';
import type { RecordOutput } from '../types.js';

const LONGEST_CHANGE = 40;
const LONGEST_DIFF = 200;
/** A line, or a piece of a long one, so that a change deep inside it is shown without all that comes before. */
const LINE = /[^\n]{1,500}|(?<![^\n])(?![^\n])/gu;

function blockText(raw: unknown): string {
  const block = readBlock(raw);
  // Whole, since a description would make two images of one size look alike.
  if (block.kind !== 'text') return stringifyJson(raw, 2);
  const data = jsonInText(block.text);
  return (block.uri ? `${block.uri}\n` : '') + (data ? stringifyJson(data, 2) : block.text);
}

function comparable(run: RecordOutput): string {
  const parts = [`Status: ${statusLabel(run)}`, ...run.output.map(blockText)];
  if (run.structuredContent !== undefined) {
    const data = stringifyJson(run.structuredContent, 2);
    parts.push(`Structured content: ${parts.includes(data) ? 'as above' : data}`);
  }
  if (run.error) parts.push(`Error: ${stringifyJson(run.error, 2)}`);
  return parts.join('\n');
}

/** How two runs differ in status and output, as a bounded `lineDiff`. Empty when only JSON layout differs, or nothing. */
export function outputDiff(earlier: RecordOutput, later: RecordOutput): string[] {
  const [before, after] = [comparable(earlier), comparable(later)];
  if (before === after) return [];
  return firstLines(lineDiff(before.match(LINE) ?? [], after.match(LINE) ?? [], LONGEST_CHANGE), LONGEST_DIFF);
}
