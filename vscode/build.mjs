// `npm run build:vscode`
import { packageExtension } from './package-extension.mjs';

console.log(await packageExtension());
