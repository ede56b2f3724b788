const SAMPLE = 8000;
const SIGNS = /^ {0,3}(#{1,6} |```|~~~|[-*+] |\d{1,9}\. |> |\|? ?:?-{3})|\*\*\S|`[^`\n]+`|\]\([^\s()]+\)/m;

/** Whether the start of a text has any of Markdown's common marks. */
export const looksLikeMarkdown = (text: string): boolean => SIGNS.test(text.slice(0, SAMPLE));
