import type { Finding } from '../../model/definitions/finding.js';
import type { VersionReport } from '../../model/versions/compare-versions.js';
import { head, oneLine, plural } from '../../util/format.js';
import { groupBy } from '../../util/group.js';
import { stringifyJson } from '../../util/json/json.js';
import { countsOf, findingLines } from '../definitions/report.js';
import { indent } from '../saved-tests/report.js';
import { printable } from '../terminal.js';

export interface Report extends VersionReport {
  findings: Finding[];
}

const TITLE = '### MCP server comparison';
export const UNFINISHED_MARKDOWN = `${TITLE}\n\nThe comparison did not finish. The output of \`compare\` says why.\n`;

/** A comment on GitHub holds 65,536 characters. */
const LONGEST_MARKDOWN = 60_000;
const LONGEST_LINE = 1000;

function summaryOf({ calls, unknown, differences, uncalled, findings }: Report): string {
  const compared = plural(calls - unknown, 'call');
  const behaviour =
    calls === unknown
      ? `No call was compared.${calls ? '' : ' There are no tests, records or traffic logs; "cover --write" makes tests.'}`
      : `${differences.length ? plural(differences.length, 'difference') : 'No difference'} in ${compared}.`;
  return [
    behaviour,
    unknown && `${plural(unknown, 'call')} with no verdict.`,
    calls && uncalled.length && `${plural(uncalled.length, 'tool')} got no call.`,
    `Definitions: ${countsOf(findings) || 'no findings'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Each has a title of ours, and blocks of lines that come from a server. */
function sectionsOf(
  { calls, differences, unsettled, uncalled, findings }: Report,
  server: string,
): [title: string, blocks: string[][]][] {
  const changed = groupBy(differences, ({ tool }) => tool).map(([tool, group]) => [
    tool,
    ...group.flatMap(({ path, count, example: { input, diff } }, at) => {
      const isAsBefore = stringifyJson(input) === stringifyJson(group[at - 1]?.example.input);
      return [
        `  ${path}, in ${plural(count, 'call')}${isAsBefore ? '' : `, such as ${oneLine(stringifyJson(input), 200)}`}`,
        `    ${diff}`,
      ];
    }),
  ]);
  const open = groupBy(unsettled, ({ reason }) => reason).map(([reason, group]) => [
    group.map(({ tool, count }) => (count > 1 ? `${tool} (${count})` : tool)).join(', '),
    `  ${reason}`,
  ]);
  const definitions = findingLines(findings, server, { hasFixes: false });
  const sections: [string, string[][]][] = [
    ['Behaviour, from the base to the candidate', changed],
    ['No verdict', open],
    ['Not called', calls && uncalled.length ? [[uncalled.join(', ')]] : []],
    ['Definitions', definitions.map((line) => [line])],
  ];
  return sections.filter(([, blocks]) => blocks.length);
}

export function asText(report: Report, server: string): string {
  const sections = sectionsOf(report, server).map(
    ([title, blocks]) => `${title}\n${indent(blocks.flat().join('\n'), 2)}`,
  );
  return printable([...sections, `${server}: ${summaryOf(report)}`].join('\n\n'));
}

/** All that a server said stands in a fence that it cannot close, so none of it is a link, a mention or HTML. */
export function asMarkdown(report: Report, server: string): string {
  const sections = sectionsOf(report, server);
  let room = LONGEST_MARKDOWN;
  const parts = sections.map(([title, blocks], at) => {
    let share = room / (sections.length - at);
    const lines = blocks
      .flat()
      .map((line) => printable(head(line, LONGEST_LINE).replace(/[\r\n]+/g, ' ')).replace(/`{20,}/g, '`…'));
    const kept = lines.filter((line) => (share -= Buffer.byteLength(line) + 1) >= 0).join('\n');
    room -= Buffer.byteLength(kept);
    const fence = '`'.repeat(
      (kept.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 2) + 1,
    );
    const rest = share < 0 ? '\n\nThe rest does not fit a comment. The output of `compare` has it all.' : '';
    return `#### ${title}\n\n${fence}text\n${kept}\n${fence}${rest}`;
  });
  return `${[TITLE, summaryOf(report), ...parts].join('\n\n')}\n`;
}
