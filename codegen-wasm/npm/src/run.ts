// Runs Java written for HAT on the reference interpreter.

import * as wasm from "../wasm/runner.js";
import { Instance, toJson, type WasmSource } from "./instance.js";
import type { RunEvent, RunRequest } from "./types.js";

export type * from "./types.js";

const instance = new Instance(wasm);

/** Loads the interpreter, which is a module of its own. */
export function init(source?: WasmSource): Promise<void> {
  return instance.load(source ?? new URL("../wasm/runner_bg.wasm", import.meta.url));
}

/** Runs to the end, which is always an `exit` event. To be able to stop a program, call this in a worker. */
export function run(request: RunRequest, report: (event: RunEvent) => void): void {
  const text = toJson(request);
  instance.call(
    () => wasm.run(text, { report: (event: string) => report(JSON.parse(event)) }),
    (cause) => {
      report({ type: "error", text: `error: ${cause}` });
      report({ type: "exit", status: 1 });
    },
  );
}
