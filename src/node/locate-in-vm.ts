import type { Find } from '../model/calls/select.js';
import { runInVmNow } from './run-in-vm.js';

export const locateInVm: Find = (...args) => runInVmNow('locate', args) as ReturnType<Find>;
