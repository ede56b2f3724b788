// `npm run gateway`. See docs/backends.md.
import { openDatabase } from './database.mjs';
import { startGateway } from './gateway.mjs';

const { DATABASE_URL, DATA_DIR = 'tmp/gateway', CALLS, PORT = 4100 } = process.env;
try {
  const db = await openDatabase({ url: DATABASE_URL, folder: DATA_DIR, calls: CALLS ? Number(CALLS) : undefined });
  const { url, close } = await startGateway(db, Number(PORT));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => close().then(() => db.close()));
  console.log(`The gateway's dashboard is at ${url}`);
} catch (error) {
  console.error(`Cannot start the gateway: ${error.message || error.code}`);
  process.exit(1);
}
