/**
 * Runs `job` one at a time. Requests that arrive during a pass share one further pass,
 * so every caller's promise settles after a pass that started no earlier than its request.
 */
export function coalesce(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let next: Promise<void> | undefined;
  const request = (): Promise<void> => {
    if (!running) return (running = job().finally(() => (running = undefined)));
    const again = (): Promise<void> => {
      next = undefined;
      return request();
    };
    return (next ??= running.then(again, again));
  };
  return request;
}
