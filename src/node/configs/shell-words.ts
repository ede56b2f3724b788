import { existsSync } from 'node:fs';
import { redactorFor } from '../secrets/server-redactor.js';
import { describeServer, type ServerConfig } from '../servers/server-config.js';

const FLAG = /^(-[a-z]|--[a-z][a-z-]*)$/;
const PACKAGE = /^@?[a-z][a-z\d./@_-]*$/;

/** Any argument could be a key, so only the plainly harmless ones are kept: files, bare flags and the program. */
function safeArguments(args: string[]): string[] {
  const program = args.findIndex((word) => !word.startsWith('-'));
  const isProgram = (word: string, index: number): boolean =>
    index === program && PACKAGE.test(word) && [undefined, '-y', '--yes', '-m'].includes(args[index - 1]);
  return args.map((word, index) => (FLAG.test(word) || isProgram(word, index) || existsSync(word) ? word : '[hidden]'));
}

/** SERVER as the user gave it, for "Copy as command". `--env`, `--header` and a URL's query are left out. */
export function shellWords(server: ServerConfig): string[] {
  if ('url' in server) return [describeServer(server).label];
  const redact = redactorFor(server);
  return ['--', server.command, ...safeArguments(server.args).map((word) => redact(word, 'result'))];
}
