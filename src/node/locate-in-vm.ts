import type { Find } from '../model/calls/select.js';
import { runInVmNow } from './run-in-vm.js';

/** A JSONPath's filter can hold a pattern that never ends. */
export const locateInVm: Find = (path, json) => runInVmNow('locate', [path, json]) as ReturnType<Find>;
