/** What a page may know of a server that its host runs or calls for it. It holds no secrets. */
export interface ServerDescription {
  /** Its name in the config or on the command line. Without one, the name that the server reports is used. */
  name?: string;
  kind: 'stdio' | 'http';
  /** The command or address, for display. */
  label: string;
  /** The script, package or module that the command runs. */
  script?: string;
  /** The only protocol revision to speak. */
  protocol?: string;
  /** Its settings name its run folder. */
  usesRunFolder?: boolean;
  /** Found in a config that the user did not name: it starts only when it is used. */
  onDemand?: boolean;
  /** The command line names this one server, so it runs every record and test, whatever server those name. */
  isChosen?: boolean;
  /** Names of config entries whose settings this command lacks. A `scratch` policy for those does not cover it. */
  takenNames?: string[];
  /** The command-line arguments that select it. Absent when `--name` finds it in the project's configs. */
  words?: string[];
  /** Its source is watched. `once-started` if only its config asked for that: a save then starts no idle server. */
  watch?: 'always' | 'once-started';
}
