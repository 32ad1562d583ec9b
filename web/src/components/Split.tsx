// Two panes with a divider that the pointer or the arrow keys move.

import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";

const [LEAST, MOST, STEP] = [15, 90, 4];

interface SplitProps {
  direction: "row" | "column";
  label: string;
  /** The first pane's share, in percent. */
  initial: number;
  children: [ComponentChild, ComponentChild];
}

export function Split({ direction, label, initial, children: [first, second] }: SplitProps) {
  const share = useSignal(initial);
  const isRow = direction === "row";
  const resize = (percent: number) => {
    share.value = Math.min(MOST, Math.max(LEAST, percent));
  };
  function drag(event: PointerEvent, divider: HTMLElement) {
    const box = divider.parentElement?.getBoundingClientRect();
    if (!box || !divider.hasPointerCapture(event.pointerId)) return;
    resize(100 * (isRow ? (event.clientX - box.left) / box.width : (event.clientY - box.top) / box.height));
  }
  function step({ key }: KeyboardEvent) {
    if (key === "ArrowLeft" || key === "ArrowUp") resize(share.value - STEP);
    if (key === "ArrowRight" || key === "ArrowDown") resize(share.value + STEP);
  }
  return (
    <div class={`split ${direction}`} style={{ "--share": `${share.value}%` }}>
      {first}
      <hr
        tabIndex={0}
        aria-label={label}
        aria-orientation={isRow ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(share.value)}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => drag(event, event.currentTarget)}
        onKeyDown={step}
      />
      {second}
    </div>
  );
}
