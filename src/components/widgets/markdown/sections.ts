/** A lexer cannot be interrupted, so it is given about this much at a time. */
const SECTION = 12_000;
/** A list or a table is drawn whole, so a long one is cut. */
const BLOCK_LINES = 60;
const FENCE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** Long Markdown in sections, cut at blank lines if there are any. A code block or a table that is cut begins again. */
export function* sectionsOf(text: string): Generator<string> {
  let section = '';
  let fence: string | undefined;
  let tableHead = '';
  let previous = '';
  let blockLines = 0;
  for (const [line] of text.matchAll(/[^\n]{1,4000}\n?|\n/g)) {
    const isBlank = !line.trim();
    blockLines = isBlank || fence ? 0 : blockLines + 1;
    const isLongBlock = blockLines > BLOCK_LINES && /^\S/.test(line);
    if (isLongBlock || section.length > (isBlank && !fence ? SECTION : SECTION * 1.5)) {
      blockLines = 0;
      yield section;
      section = fence ? `${fence}\n` : isBlank ? '' : tableHead;
    }
    section += line;
    const mark = FENCE.exec(line)?.[1];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence) && line.trim() === mark) fence = undefined;
    if (isBlank || fence) tableHead = '';
    else if (!tableHead && TABLE_RULE.test(line)) tableHead = previous + line;
    previous = line;
  }
  yield section;
}
