// node quirky-stdio.mjs NAME: one of STDIO_QUIRKS.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { STDIO_QUIRKS } from '../quirks.mjs';
import { plainReply } from './quirky.mjs';

const quirk = STDIO_QUIRKS[process.argv[2]];
for await (const line of createInterface(process.stdin)) {
  const message = JSON.parse(line);
  for (const item of quirk.lines(message, plainReply(message, quirk))) {
    if (typeof item === 'number') await sleep(item);
    else if (typeof item === 'string') console.log(item);
    else if (item) console.log(JSON.stringify(item));
  }
}
