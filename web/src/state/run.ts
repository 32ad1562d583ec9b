// Runs the draft, in a worker or through the server, and collects what the run reports.

import { batch, effect, signal } from "@preact/signals";
import type { BufferContents, KernelRun, RunEvent, RunRequest, Task } from "milliner/run";
import { currentKernel } from "./compilation";
import { change, type Draft, draft, opened } from "./draft";
import { emptyForm, runnable, toForm } from "./launch";
import { device, inBrowser, runOnServer } from "./server";
import { runTab, tell } from "./ui";

const BATCH_MILLISECONDS = 50;

export interface ConsoleEntry {
  kind: "output" | "warning" | "error" | "passed";
  text: string;
}

const VERDICTS = { passed: "passed", failed: "error", unsupported: "warning", "precision error": "warning" } as const;

export type RunStatus =
  { state: "idle" | "running" | "stopped" } | { state: "finished"; exit: number; milliseconds: number };

export const status = signal<RunStatus>({ state: "idle" });
export const entries = signal<ConsoleEntry[]>([]);
export const kernelRuns = signal<KernelRun[]>([]);
export const buffers = signal<BufferContents[]>([]);

let running: AbortController | undefined;

effect(() => {
  void opened.value;
  running?.abort();
  clear({ state: "idle" });
  runTab.value = "console";
});

export async function startRun(kind: Draft["task"] = draft.value.task) {
  const task = taskOf(kind);
  if (!task) return tell("There is no kernel to run.");
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  clear({ state: "running" });
  const started = performance.now();
  const { name, source: text, float, literal } = draft.value;
  const request: RunRequest = { files: [{ name, text }], task, float, literal, sanitize: device.value === "sanitizer" };
  let exit = 3;
  // Events are shown in batches, so that a program that prints without end leaves time for the stop button.
  const pending: Exclude<RunEvent, { type: "exit" }>[] = [];
  const flush = () => batch(() => pending.splice(0).forEach(signal.aborted ? () => {} : record));
  const report = (event: RunEvent) => {
    if (event.type === "exit") exit = event.status;
    else if (pending.push(event) === 1) setTimeout(flush, BATCH_MILLISECONDS);
  };
  try {
    await (inBrowser.value ? runInWorker : runOnServer)(request, report, signal);
  } catch (error) {
    report({ type: "error", text: `error: ${error instanceof Error ? error.message : error}` });
  }
  if (signal.aborted) return;
  flush();
  status.value = { state: "finished", exit, milliseconds: performance.now() - started };
  if (exit !== 0 || kernelRuns.value.length === 0) runTab.value = "console";
}

export function stopRun() {
  running?.abort();
  status.value = { state: "stopped" };
}

/** Runs `main`, and specialises the code on the launches that it made. */
export async function takeFactsFromMain() {
  await startRun("main");
  const runs = kernelRuns.value;
  const run = runs.find(({ name }) => name === draft.value.kernel) ?? runs[0];
  if (run) takeFacts(run);
  else if (status.value.state === "finished") tell("main dispatched no kernel.");
}

export function takeFacts({ name }: KernelRun) {
  const launches = Object.fromEntries(kernelRuns.value.map((run) => [run.name, toForm(run.launch)]));
  change({ kernel: name, specialised: true, checked: true, launches: { ...draft.value.launches, ...launches } });
}

function taskOf(kind: Draft["task"]): Task | undefined {
  if (kind === "tests") return { kind };
  if (kind === "main") return { kind, args: words(draft.value.args) };
  const kernel = currentKernel.value;
  if (!kernel) return undefined;
  return { kind, kernel: kernel.name, launch: runnable(draft.value.launches[kernel.name] ?? emptyForm, kernel) };
}

/** Splits at spaces outside quotes. */
function words(text: string): string[] {
  return Array.from(text.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);
}

function runInWorker(request: RunRequest, report: (event: RunEvent) => void, signal: AbortSignal): Promise<void> {
  const worker = new Worker(new URL("../workers/runner.ts", import.meta.url), { type: "module" });
  return new Promise<void>((resolve, reject) => {
    signal.addEventListener("abort", () => resolve());
    worker.addEventListener("error", () => reject(new Error("the interpreter could not be started")));
    worker.addEventListener("message", ({ data: event }: MessageEvent<RunEvent>) => {
      report(event);
      if (event.type === "exit") resolve();
    });
    worker.postMessage(request);
  }).finally(() => worker.terminate());
}

function clear(next: RunStatus) {
  batch(() => {
    status.value = next;
    entries.value = [];
    kernelRuns.value = [];
    buffers.value = [];
  });
}

function record(event: Exclude<RunEvent, { type: "exit" }>) {
  switch (event.type) {
    case "output":
      return append(event.stream === "output" ? "output" : "warning", event.text);
    case "error":
    case "warning":
      return append(event.type, `${event.text}\n`);
    case "test":
      return append(
        VERDICTS[event.verdict],
        `${event.name} ... ${event.verdict}${event.reason ? `: ${event.reason}` : ""}\n`,
      );
    case "kernel":
      kernelRuns.value = [...kernelRuns.value, event];
      return;
    case "buffer":
      buffers.value = [...buffers.value, event];
  }
}

function append(kind: ConsoleEntry["kind"], text: string) {
  const last = entries.value.at(-1);
  const joins = last?.kind === kind;
  entries.value = [...entries.value.slice(0, joins ? -1 : undefined), { kind, text: joins ? last.text + text : text }];
}
