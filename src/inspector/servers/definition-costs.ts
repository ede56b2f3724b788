import type { Tool } from '../../model/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { Signal } from '../../util/signals.js';
import { finishInSlices, type Work } from '../../util/work.js';
import { service } from '../service.js';
import { isVisibleTo } from '../../model/definitions/app.js';

/** The tokens that tools' definitions take in a model's context. */
export const definitionCostsOf = service('definitionCosts', 'history', (core) => {
  const totals = new WeakMap<Tool[], Signal<number | undefined>>();
  const of = (tool: Tool): number => {
    // A model is told no more than this.
    const { name, description, inputSchema } = tool;
    return isVisibleTo('model', tool) ? core.countTokens(stringifyJson({ name, description, inputSchema })) : 0;
  };
  function* sum(tools: Tool[]): Work<number> {
    let tokens = 0;
    for (const tool of tools) {
      tokens += of(tool);
      yield;
    }
    return tokens;
  }
  return {
    of,
    /** Undefined until it has been counted, which waits for the list to be drawn. */
    ofList(tools: Tool[]): number | undefined {
      const known = totals.get(tools);
      if (known) return known.value;
      const total = new Signal<number | undefined>(undefined);
      totals.set(tools, total);
      setTimeout(() => void finishInSlices(sum(tools)).then((tokens) => (total.value = tokens), core.report), 100);
      return total.value;
    },
  };
});
