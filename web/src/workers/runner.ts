// The interpreter. Each run has a worker of its own, so that stopping one is ending its worker.

import { init, type RunEvent, type RunRequest, run } from "milliner/run";

self.addEventListener("message", async ({ data: request }: MessageEvent<RunRequest>) => {
  const report = (event: RunEvent) => self.postMessage(event);
  try {
    await init();
    run(request, report);
  } catch (error) {
    report({ type: "error", text: `error: the interpreter could not be loaded: ${error}` });
    report({ type: "exit", status: 3 });
  }
});
