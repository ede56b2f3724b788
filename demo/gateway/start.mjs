// `npm run gateway`. See docs/backends.md.
import { openDatabase } from './database.mjs';
import { startGateway } from './gateway.mjs';

const { DATABASE_URL, CALLS, PORT = 4100 } = process.env;
try {
  const db = await openDatabase(DATABASE_URL, CALLS ? Number(CALLS) : undefined);
  console.log(`The gateway's dashboard is at ${(await startGateway(db, Number(PORT))).url}`);
} catch (error) {
  console.error(`Cannot start the gateway: ${error.message || error.code}`);
  process.exit(1);
}
