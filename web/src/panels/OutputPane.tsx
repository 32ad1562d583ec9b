// What the Java becomes: CUDA, OpenCL, each stage of the IR, and each pass.

import { useSignal } from "@preact/signals";
import type { CompileOptions, Pass } from "milliner";
import { Empty, Select, Toggle } from "../components/controls";
import { Tabs } from "../components/Tabs";
import { TextActions } from "../components/TextActions";
import { CodeView, DiffView } from "../editor/CodeView";
import { deviceC, ir } from "../editor/languages";
import { kernels, shown, stale } from "../state/compilation";
import { change, draft } from "../state/draft";
import type { Result } from "../workers/compiler";
import { methodName } from "./format";

const VIEWS = [
  { id: "cuda", label: "CUDA" },
  { id: "opencl", label: "OpenCL" },
  { id: "both", label: "Both" },
  { id: "ir", label: "IR" },
  { id: "passes", label: "Passes" },
] as const;

const STAGES = (["java", "gpu", "optimized", "flat"] as const).map((id) => ({ id, label: id }));
const FLOAT_MODES = (["exact", "default", "fast"] as const).map((mode) => [mode, `${mode} floats`] as const);

const TARGETS = {
  cuda: { label: "CUDA", extension: "cu", language: deviceC },
  opencl: { label: "OpenCL", extension: "cl", language: deviceC },
  ir: { label: "IR", extension: "ir", language: ir },
  json: { label: "IR", extension: "json", language: ir },
};

export function OutputPane() {
  const { view, kernel, float, literal, checked } = draft.value;
  const choices = kernels.value.map(({ name }) => [name, methodName(name)] as const);
  return (
    <section class="pane" aria-label="Generated code">
      <div class="bar">
        <Tabs label="View" tabs={VIEWS} selected={view} onSelect={(view) => change({ view })} />
        <div class="tools">
          {choices.length > 1 && (
            <Select
              label="Kernel"
              value={kernel}
              options={[["", "all kernels"], ...choices]}
              onChange={(kernel) => change({ kernel })}
            />
          )}
          <Toggle
            label="-O0"
            title="The line-for-line translation"
            checked={literal}
            onChange={(literal) => change({ literal })}
          />
          <Toggle
            label="Checks"
            title="Check indices and divisors, as every run does"
            checked={checked}
            onChange={(checked) => change({ checked })}
          />
          <Select label="Floats" value={float} options={FLOAT_MODES} onChange={(float) => change({ float })} />
        </div>
      </div>
      {view === "ir" && (
        <div class="bar stages">
          <Tabs label="Stage" tabs={STAGES} selected={draft.value.stage} onSelect={(stage) => change({ stage })} />
        </div>
      )}
      <Results />
    </section>
  );
}

function Results() {
  const compiled = shown.value;
  if (!compiled) return <Empty>Loading the compiler…</Empty>;
  const [first] = compiled.results;
  if (!first?.code) return <Empty>The code appears here once there is a kernel with no errors.</Empty>;
  return (
    <div class="results" data-stale={stale.value}>
      {compiled.options[0]?.passes ? (
        <Passes passes={first.passes} />
      ) : (
        compiled.results.map((result, index) => {
          const target = compiled.options[index]?.target ?? "cuda";
          return <Code key={target} target={target} result={result} />;
        })
      )}
      {stale.value && <p class="stale">Showing the last good output</p>}
    </div>
  );
}

function Code({ target, result }: { target: NonNullable<CompileOptions["target"]>; result: Result }) {
  const { label, extension, language } = TARGETS[target];
  const lines = stale.value ? undefined : result.lines;
  return (
    <div class="code">
      <CodeView name={target} label={`Generated ${label}`} language={language} code={result.code} lines={lines} />
      <div class="floating tools">
        <TextActions
          what={`the ${label}`}
          fileName={`${draft.value.name.replace(/\.java$/, "")}.${extension}`}
          text={result.code}
        />
      </div>
    </div>
  );
}

function Passes({ passes }: { passes: Pass[] }) {
  const chosen = useSignal<number | undefined>(undefined);
  const changes = passes.map((pass, index) => index > 0 && pass.code !== passes[index - 1]?.code);
  // Until one is chosen, the pass that adds the most code is the likeliest to be of interest.
  const growth = passes.map(({ code }, index) =>
    changes[index] ? code.length - (passes[index - 1]?.code.length ?? 0) : -Infinity,
  );
  const index = Math.min(chosen.value ?? growth.indexOf(Math.max(...growth)), passes.length - 1);
  const after = passes[index]?.code ?? "";
  const choose = (position: number) => {
    chosen.value = position;
  };
  return (
    <div class="passes">
      <ol aria-label="Passes">
        {passes.map(({ name }, position) => (
          <li key={position}>
            <button
              type="button"
              aria-current={position === index}
              data-changed={changes[position]}
              title={changes[position] || position === 0 ? name : `${name} changed nothing`}
              onClick={() => choose(position)}
            >
              {name}
            </button>
          </li>
        ))}
      </ol>
      <DiffView before={passes[index - 1]?.code ?? after} after={after} />
    </div>
  );
}
