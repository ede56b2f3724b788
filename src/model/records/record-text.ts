import { stringifyJson } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { outputText, repeatsStructured, structuredText } from '../calls/content.js';
import { statusLabel } from '../labels.js';
import type { InspectorRecord } from '../types.js';

function extrasText({ resultExtras, resultText }: InspectorRecord): string | undefined {
  const source = resultText === undefined ? undefined : new JsonText(resultText);
  const extras = Object.entries(resultExtras ?? {}).filter(
    ([key, value]) => key !== 'resultType' || value !== 'complete',
  );
  return extras.length
    ? stringifyJson(Object.fromEntries(extras.map(([key, value]) => [key, source?.get(key) ?? value])))
    : undefined;
}

/** All of a record's latest call as plain text, to paste into a chat or an issue. Binary blocks are described. */
export function recordText(record: InspectorRecord, comment: string): string {
  const { output, error, isError } = record;
  const structured = structuredText(record);
  const isBeside = output.length > 0 && !repeatsStructured(output, structured);
  const isErrorAlone = !output.length && structured === undefined;
  const hasErrorDetail = error && (!isErrorAlone || error.code !== undefined || error.data !== undefined);
  const sections = [
    ['Input', record.input],
    [isError ? `Output (${statusLabel(record)})` : 'Output', outputText(record)],
    ['Structured content', isBeside ? structured : undefined],
    ['Other fields', extrasText(record)],
    [error?.code === undefined ? 'Error' : `JSON-RPC error ${error.code}`, hasErrorDetail ? error.message : undefined],
    ['Error data', error?.data === undefined ? undefined : (error.dataText ?? stringifyJson(error.data))],
    ['Warning', record.warning],
    ['Server logs', record.logs],
    ['Comment', comment || undefined],
  ];
  const parts = sections.flatMap(([title, text]) => (text === undefined ? [] : `${title}:\n${text}`));
  return [`Tool: ${record.toolName}`, ...parts].join('\n\n');
}
