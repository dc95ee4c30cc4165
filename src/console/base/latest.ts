/** Runs one `job` at a time. Any number of calls during a run lead to one more run after it. */
export function latestOnly(job: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  const run = async (): Promise<void> => {
    running = true;
    while (wanted) {
      wanted = false;
      await job();
    }
    running = false;
  };
  return () => {
    wanted = true;
    if (!running) void run();
  };
}
