import { anAmount, anArray, anObject, aString, aTime, expect, Fields, oneOf } from '../../util/json/fields.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { stringifyJson } from '../../util/json/json.js';
import { checkVersion } from './strict-fields.js';
import { RUN_STATUSES, type TestRun } from './types.js';

const RUN_FORMAT_VERSION = 1;

function checkStep(fields: Fields): void {
  fields.required('step', aString);
  fields.required('tool', aString);
  fields.required('status', oneOf([...RUN_STATUSES, 'skipped']));
  for (const key of ['testId', 'server', 'output', 'error', 'logs', 'warning']) fields.optional(key, aString);
  fields.optional('duration_ms', anAmount);
  fields.optional('failures', anArray)?.forEach((value, index) => {
    const failure = new Fields(value, `${fields.pathOf('failures')}[${index}]`);
    failure.required('check', aString);
    failure.required('message', aString);
  });
}

/** A stored run. Unknown keys are kept, so that a later release may add some under the same version. */
export function parseRun(text: string): TestRun {
  const fields = new Fields(parseJsonFile(text), '');
  checkVersion(fields, RUN_FORMAT_VERSION);
  fields.required('status', oneOf(RUN_STATUSES));
  fields.optional('message', aString);
  fields.required('timestamp', aTime);
  fields.required('duration_ms', anAmount);
  for (const [id, version] of Object.entries(fields.required('testVersions', anObject))) {
    expect(version, aString, `testVersions.${id}`);
  }
  fields.required('steps', anArray).forEach((step, index) => checkStep(new Fields(step, `steps[${index}]`)));
  const { version, ...run } = fields.raw;
  return run as unknown as TestRun;
}

export function serializeRun(run: TestRun): string {
  return `${stringifyJson({ version: RUN_FORMAT_VERSION, ...run }, 2)}\n`;
}
