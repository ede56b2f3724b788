import { Console } from 'node:console';
import { Writable } from 'node:stream';

/** Spells out what a terminal would obey and XML forbids: control characters, lone surrogates and non-characters. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t]|\r\n)[\p{Cc}\p{Cs}\ufffe\uffff]/gu, (char) => {
    return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

function escaping(name: 'stdout' | 'stderr'): Writable {
  return new Writable({
    decodeStrings: false,
    write(text: string, _encoding, done) {
      // A reader that has gone, such as `head`, is no failure of the command.
      if (!process[name].listenerCount('error')) process[name].on('error', () => process[name].destroy());
      process[name].write(printable(text));
      done();
    },
  });
}

/** Makes `console` safe for text from files and servers. Bytes that must pass as they are go to `process.stdout`. */
export function guardConsole(): void {
  globalThis.console = new Console(escaping('stdout'), escaping('stderr'));
}
