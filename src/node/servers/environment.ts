import { IS_WINDOWS } from '../system.js';

type Environment = Record<string, string | undefined>;

/** On Windows `Path` and `PATH` are one variable. `process.env` knows that, but a copy of it does not. */
const keyOf = (name: string): string => (IS_WINDOWS ? name.toUpperCase() : name);

export function variableIn(env: Environment, name: string): string | undefined {
  return Object.entries(env)
    .reverse()
    .find(([other]) => keyOf(other) === keyOf(name))?.[1];
}

/** Each variable once, with the last value given. */
export function mergeVariables(...layers: (Environment | undefined)[]): Environment {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(new Map(entries.map((entry) => [keyOf(entry[0]), entry])).values());
}
