import { stringifyJson } from '../../util/json/json.js';
import { recordsTool, reportRecords } from '../../project/records-file/query.js';
import { projectRecords, secretHider } from '../agent/records/project-records.js';
import { readText } from '../node-files.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError, wholeNumber } from '../usage.js';
import { RECORDS_HEADER_OPTION, teamRecords } from '../agent/records/team-records.js';
import { isUrl } from '../servers/server-words.js';

export async function run(args: string[]): Promise<number> {
  const {
    values,
    positionals,
    command = [],
  } = parseCommandLine(args, {
    ...ROOT_OPTION,
    ...RECORDS_HEADER_OPTION,
    file: { type: 'string' },
    tool: { type: 'string' },
    rating: { type: 'string', default: 'bad' },
    limit: { type: 'string' },
    'no-body': { type: 'boolean' },
  });
  const [stray] = [...positionals, ...command];
  if (stray !== undefined)
    throw new UsageError(
      values['records-header']
        ? "Put --records-header's 'Name: value' in quotes."
        : `Unexpected "${stray}". Name a records file with --file.`,
    );
  const ratings = recordsTool.inputSchema.properties.rating.enum;
  const rating = ratings.find((known) => known === values.rating);
  if (!rating) throw new UsageError(`--rating takes ${ratings.join(', ')}, not "${values.rating}".`);
  const query = {
    toolName: values.tool,
    rating,
    includeBody: !values['no-body'],
    limit: wholeNumber('--limit', values.limit),
  };
  const files = projectFiles(values.root);
  const team = teamRecords('--file', isUrl(values.file ?? '') ? values.file : undefined, values['records-header']);
  const report =
    values.file && !team
      ? reportRecords(await readText(values.file), query, {
          fileName: values.file,
          complete: await secretHider(files.root),
        })
      : await projectRecords(files, query, {}, team);
  console.log(stringifyJson(report, 2));
  return 0;
}
