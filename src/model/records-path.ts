/** Where the records file lives, under the project root. On its own, so that naming it loads no parser. */
export const RECORDS_PATH = '.vscode/inspector-records.json';
