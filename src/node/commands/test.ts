export function run(_args: string[]): Promise<number> {
  return Promise.reject(new Error('The test command is not implemented.'));
}
