export { controlRunsOf } from './control-runs.js';
export { rerun, sendAgain } from './rerun.js';
export { verdictsOf } from './verdicts.js';
