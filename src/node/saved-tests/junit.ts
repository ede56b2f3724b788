import { PRODUCT } from '../../model/product.js';
import { stepLabel } from '../../model/saved-tests/runner.js';
import { slugOf } from '../../model/saved-tests/slug.js';
import { outputSecrets, type SecretsHost } from '../../model/secrets/find-secrets.js';
import { isDistinctive, SecretSet } from '../../model/secrets/secret-set.js';
import { countOf, explain, type Verdict } from './report.js';
import { printable } from '../terminal.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

const escape = (text: string): string => printable(text).replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);
const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function testCase(verdict: Verdict, secrets: SecretSet): string {
  const xml = (text: string): string => escape(secrets.hideText(text));
  const { id, name, status, message = '', duration_ms } = verdict;
  const start = `    <testcase classname="${xml(id)}" name="${xml(name)}" time="${seconds(duration_ms)}"`;
  const tag = status === 'failed' ? 'failure' : 'error';
  const logs = verdict.steps.flatMap((step) => (step.logs ? `${stepLabel(step)}\n${step.logs}` : [])).join('\n');
  const children = [
    ...(status === 'passed' ? [] : [`      <${tag} message="${xml(message)}">${xml(explain(verdict))}</${tag}>`]),
    ...(logs ? [`      <system-err>${xml(logs)}</system-err>`] : []),
  ];
  return children.length ? [`${start}>`, ...children, '    </testcase>'].join('\n') : `${start}/>`;
}

/** Every text in the report passes through one set of secrets: those of the tests, and those in what the servers said. */
export async function junitXml(verdicts: Verdict[], host: SecretsHost | undefined): Promise<string> {
  const said = verdicts.map((verdict) => ({ ...verdict, secrets: undefined }));
  const found = [...verdicts.flatMap(({ secrets = [] }) => secrets), ...(await outputSecrets(said, host))];
  // An id is made from a name.
  const secrets = new SecretSet([...found, ...found.map(slugOf).filter(isDistinctive)]);
  const time = seconds(verdicts.reduce((sum, { duration_ms }) => sum + duration_ms, 0));
  const counts = `failures="${countOf(verdicts, 'failed')}" errors="${countOf(verdicts, 'error')}"`;
  const totals = `name="${PRODUCT.name}" tests="${verdicts.length}" ${counts} time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...verdicts.map((verdict) => testCase(verdict, secrets)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
