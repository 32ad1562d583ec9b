// Running: the controls, the program's output, and the kernels that it dispatched.

import { Play, Square } from "lucide-preact";
import type { KernelRun } from "milliner/run";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Empty, Select } from "../components/controls";
import { change, draft } from "../state/draft";
import { entries, kernelRuns, type RunStatus, startRun, status, stopRun, takeFacts } from "../state/run";
import { device, devices, ENGINES, inBrowser } from "../state/server";
import { sourceTab } from "../state/ui";
import { counted, duration, methodName } from "./format";

const TASKS = (["main", "tests", "kernel"] as const).map((task) => [task, task] as const);

export function RunControls() {
  const { task, args } = draft.value;
  const real = devices.value.map(({ id, name }) => [id, `${id} · ${name}`] as const);
  const engines = ENGINES.map((engine) => [engine, engine] as const);
  const chooseDevice = (id: string) => {
    device.value = id;
  };
  return (
    <>
      <Select label="Device" value={device.value} options={[...real, ...engines]} onChange={chooseDevice} />
      <Select label="What to run" value={task} options={TASKS} onChange={(task) => change({ task })} />
      {task === "main" && (
        <input
          type="text"
          class="arguments"
          aria-label="Arguments"
          placeholder="arguments"
          spellcheck={false}
          value={args}
          onInput={(event) => change({ args: event.currentTarget.value })}
        />
      )}
      {status.value.state === "running" ? (
        <Button look="primary" icon={Square} label="Stop" onClick={stopRun} />
      ) : (
        <Button look="primary" icon={Play} label="Run" title="Run (Ctrl+Enter)" onClick={startRun} />
      )}
    </>
  );
}

export function RunPanel() {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => scroller.current?.scrollTo({ top: scroller.current.scrollHeight }));
  if (status.value.state === "idle") {
    return (
      <Empty>
        Press <kbd>Ctrl</kbd> <kbd>Enter</kbd> to run the program{" "}
        {inBrowser.value ? "here, in your browser" : `on ${device.value}`}.
      </Empty>
    );
  }
  return (
    <div class="console" ref={scroller}>
      <pre role="log" aria-label="Program output">
        {entries.value.map(({ kind, text }, index) => (
          <span key={index} class={kind}>
            {text}
          </span>
        ))}
      </pre>
      {kernelRuns.value.length > 0 && <Kernels runs={kernelRuns.value} />}
      <p class="outcome" data-state={status.value.state}>
        {outcome(status.value)}
      </p>
    </div>
  );
}

function outcome(run: RunStatus): string {
  if (run.state !== "finished") return run.state === "running" ? "Running…" : "Stopped";
  return `${run.exit === 0 ? "Finished" : `Failed with status ${run.exit}`} in ${duration(run.milliseconds)}`;
}

function Kernels({ runs }: { runs: KernelRun[] }) {
  const timed = runs.some(({ times }) => times);
  const showCode = (run: KernelRun) => {
    takeFacts(run);
    sourceTab.value = "launch";
  };
  return (
    <table class="kernels">
      <thead>
        <tr>
          <th>Kernel</th>
          <th>Range</th>
          {timed &&
            ["Time", "At -O0", "Speed-up"].map((title) => (
              <th key={title} class="number">
                {title}
              </th>
            ))}
          <th aria-label="Actions" />
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.name}>
            <td>
              {methodName(run.name)}{" "}
              {run.dispatches > 1 && <small>{counted(run.dispatches, "dispatch", "dispatches")}</small>}
            </td>
            <td>{run.launch.global?.join(" × ")}</td>
            {timed && <Times times={run.times} />}
            <td class="number">
              <button type="button" class="link" onClick={() => showCode(run)}>
                Show what ran
              </button>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Times({ times }: Pick<KernelRun, "times">) {
  if (!times) return <td colSpan={3} />;
  return (
    <>
      <td class="number">{duration(times.optimizedMs)}</td>
      <td class="number">{duration(times.literalMs)}</td>
      <td class="number">{(times.literalMs / times.optimizedMs).toFixed(2)}×</td>
    </>
  );
}
