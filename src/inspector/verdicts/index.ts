export { controlRunsOf } from './control-runs.js';
export { rerun } from './rerun.js';
export { verdictsOf } from './verdicts.js';
