import { PRODUCT } from '../../model/product.js';
import { countOf, explain, printable, type Verdict } from './report.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const xml = (text: string): string => printable(text).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);
const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function testCase(verdict: Verdict): string {
  const { id, name, status, message = '', duration_ms } = verdict;
  const start = `    <testcase classname="${xml(id)}" name="${xml(name)}" time="${seconds(duration_ms)}"`;
  if (status === 'passed') return `${start}/>`;
  const tag = status === 'failed' ? 'failure' : 'error';
  return `${start}>\n      <${tag} message="${xml(message)}">${xml(explain(verdict))}</${tag}>\n    </testcase>`;
}

export function junitXml(verdicts: Verdict[]): string {
  const time = seconds(verdicts.reduce((sum, { duration_ms }) => sum + duration_ms, 0));
  const counts = `failures="${countOf(verdicts, 'failed')}" errors="${countOf(verdicts, 'error')}"`;
  const totals = `name="${PRODUCT.name}" tests="${verdicts.length}" ${counts} time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...verdicts.map(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
