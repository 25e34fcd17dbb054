/** Resolves on the first request to stop. A second one ends the process without waiting. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let requests = 0
    // On Windows, SIGHUP is the console window being closed. Elsewhere it is not handled, so that `nohup` works.
    const onWindows = process.platform === 'win32' ? ['SIGHUP', 'SIGBREAK'] : []
    for (const signal of ['SIGINT', 'SIGTERM', ...onWindows]) {
      process.on(signal, () => (++requests > 1 ? process.exit(1) : resolve()))
    }
  })
}
