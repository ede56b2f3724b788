import { WebKitLauncher } from './scripts/platforms/webkit.mjs';
import config from './web-test-runner.config.mjs';

export default { ...config, browsers: [new WebKitLauncher()] };
