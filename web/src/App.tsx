// The page: Java and what is known of it on the left, what it becomes and does on the right.

import { useEffect } from "preact/hooks";
import { Drawer } from "./components/Drawer";
import { Split } from "./components/Split";
import { BuffersPanel } from "./panels/BuffersPanel";
import { Header } from "./panels/Header";
import { LaunchPanel } from "./panels/LaunchPanel";
import { MemoryPanel } from "./panels/MemoryPanel";
import { ProblemsPanel, RemarksPanel } from "./panels/MessagePanels";
import { OutputPane } from "./panels/OutputPane";
import { RunControls, RunPanel } from "./panels/RunPanel";
import { SourcePane } from "./panels/SourcePane";
import { diagnostics, remarks } from "./state/compilation";
import { buffers, startRun } from "./state/run";
import { notice, runTab, sourceTab } from "./state/ui";

export function App() {
  useEffect(() => {
    window.addEventListener("keydown", runOnShortcut, { capture: true });
    return () => window.removeEventListener("keydown", runOnShortcut, { capture: true });
  }, []);
  return (
    <>
      <Header />
      <main>
        <Split direction="row" label="Width of the Java" initial={50}>
          <Split direction="column" label="Height of the Java" initial={68}>
            <SourcePane />
            <SourceDrawer />
          </Split>
          <Split direction="column" label="Height of the generated code" initial={68}>
            <OutputPane />
            <RunDrawer />
          </Split>
        </Split>
      </main>
      <Notice />
    </>
  );
}

function SourceDrawer() {
  return (
    <Drawer
      label="About the kernel"
      selected={sourceTab}
      tabs={[
        { id: "remarks", label: "Remarks", count: remarks.value.length, panel: RemarksPanel },
        { id: "launch", label: "Launch facts", panel: LaunchPanel },
        { id: "memory", label: "Memory", panel: MemoryPanel },
        { id: "problems", label: "Problems", count: diagnostics.value.length, panel: ProblemsPanel },
      ]}
    />
  );
}

function RunDrawer() {
  return (
    <Drawer
      label="Running"
      selected={runTab}
      tabs={[
        { id: "console", label: "Console", panel: RunPanel },
        { id: "buffers", label: "Buffers", count: buffers.value.length, panel: BuffersPanel },
      ]}
    >
      <RunControls />
    </Drawer>
  );
}

function Notice() {
  return <output class="notice">{notice}</output>;
}

function runOnShortcut(event: KeyboardEvent) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.stopPropagation();
    void startRun();
  }
}
