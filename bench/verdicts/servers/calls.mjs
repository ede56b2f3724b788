// Each server's file exports `install({ cache, site })`, which gives:
//   entry({ project, run })  its `command` and `env`, given the project and run folders
//   files, writeFixture      the project's files, and a function that fills the fixture folder
//   isScratch, readOnly      its policy
//   asksForRoots, startsInRunFolder
//   calls, bugsPerCall       a server that starts quickly gets more bugs
// A call may have `fails`, if its answer is an error, and `setup`, the earlier calls that it needs in its process.

export const read = (tool, input = {}, rest = {}) => ({ tool, input, isAlone: Boolean(rest.setup), ...rest });
export const write = (tool, input, rest) => read(tool, input, { writes: true, isAlone: true, ...rest });
export const FAILS = { fails: true };

/** The calls in groups that may share a process. */
export const byProcess = (calls) =>
  [calls.filter(({ isAlone }) => !isAlone), ...calls.filter(({ isAlone }) => isAlone).map((call) => [call])].filter(
    ({ length }) => length,
  );
