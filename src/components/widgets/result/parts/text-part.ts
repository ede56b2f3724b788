import { laidOut, linesIn, longTextBar, textView } from '../code.js';
import type { Part } from './part.js';

function partOf(shown: string, isJson: boolean, whole: string): Part {
  return {
    lines: linesIn(shown),
    draw: ({ marks }) => [
      longTextBar(whole, isJson ? 'output.json' : 'output.txt'),
      textView(shown, { isJson, marks }),
    ],
    search: (hits) => hits.collect(shown),
  };
}

export const textPart = (text: string): Part => partOf(text, false, text);

/** JSON as text, indented and coloured. */
export const jsonTextPart = (json: string): Part => partOf(laidOut(json), true, json);
