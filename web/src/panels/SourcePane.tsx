// The Java, under its name and its first error.

import { CircleAlert, CircleCheck, FileCode } from "lucide-preact";
import { TextActions } from "../components/TextActions";
import { JavaEditor } from "../editor/JavaEditor";
import { diagnostics, kernels, latest } from "../state/compilation";
import { draft } from "../state/draft";
import { sourceTab } from "../state/ui";
import { counted } from "./format";

export function SourcePane() {
  const { name, source } = draft.value;
  return (
    <section class="pane" aria-label="Source">
      <div class="bar">
        <h2 class="file">
          <FileCode size={15} aria-hidden />
          {name}
        </h2>
        <Verdict />
        <div class="tools">
          <TextActions what="the Java" fileName={name} text={source} />
        </div>
      </div>
      <JavaEditor />
    </section>
  );
}

function Verdict() {
  if (!latest.value) return null;
  const error = diagnostics.value.find(({ severity }) => severity === "error");
  const showProblems = () => {
    sourceTab.value = "problems";
  };
  return error ? (
    <button type="button" class="verdict bad" title="Show the problems" onClick={showProblems}>
      <CircleAlert size={14} aria-hidden />
      <span>{error.message}</span>
    </button>
  ) : (
    <p class="verdict">
      <CircleCheck size={14} aria-hidden />
      <span>{counted(kernels.value.length, "kernel")}</span>
    </p>
  );
}
