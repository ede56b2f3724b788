// Removes the declarations that no entry of the package reaches.
import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const all = readdirSync('dist/lib', { recursive: true }).map((path) => join('dist/lib', path));
const entries = Object.values(exports).flatMap(({ types }) => (types ? join(types) : []));
const reached = new Set(
  all.filter((path) => entries.some((entry) => path.startsWith(entry.split('*')[0]) && path.endsWith('.d.ts'))),
);
for (const file of reached) {
  for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])['"](\.[^'"]+)\.js['"]/g)) {
    const imported = join(dirname(file), `${path}.d.ts`);
    if (existsSync(imported)) reached.add(imported);
  }
}
for (const path of all.toReversed()) {
  if (path.endsWith('.d.ts') && !reached.has(path)) rmSync(path);
  else if (!/\.\w+$/.test(path) && !readdirSync(path).length) rmdirSync(path);
}
