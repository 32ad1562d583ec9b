// Ties an editor's lines to the Java lines that they stand for, in both directions.

import { type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { hovered, lit, selected } from "../state/linking";

export interface LineMap {
  /** The Java lines that this editor's lines `first` to `last` stand for. */
  toJava(first: number, last: number): number[];
  /** This editor's lines that stand for any of `lines`. */
  fromJava(lines: ReadonlySet<number>): number[];
}

const setLit = StateEffect.define<DecorationSet>();
const litLine = Decoration.line({ class: "cm-linked" });

const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, transaction) =>
    transaction.effects.find((change) => change.is(setLit))?.value ?? lines.map(transaction.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Makes the pointer and the selection point at Java lines. */
export function pointing(map: LineMap): Extension {
  let hoveredLine: number | undefined;
  const leave = () => {
    hoveredLine = undefined;
    hovered.value = undefined;
  };
  return [
    litLines,
    EditorView.domEventObservers({
      mousemove({ clientY, buttons }, view) {
        if (buttons !== 0) return leave();
        const line = view.state.doc.lineAt(view.lineBlockAtHeight(clientY - view.documentTop).from).number;
        if (line === hoveredLine) return;
        hoveredLine = line;
        hovered.value = { lines: new Set(map.toJava(line, line)), origin: view };
      },
      mousedown: leave,
      mouseleave: leave,
      keydown: leave,
    }),
    EditorView.updateListener.of(({ selectionSet, state, view }) => {
      if (!selectionSet) return;
      const { from, to } = state.selection.main;
      const lines = map.toJava(state.doc.lineAt(from).number, state.doc.lineAt(to).number);
      selected.value = { lines: new Set(lines), origin: view };
    }),
  ];
}

/** Lights the editor's lines that are pointed at, and brings a selection made elsewhere into view. Returns its undoing. */
export function lighting(view: EditorView, map: LineMap): () => void {
  const starts = (lines: ReadonlySet<number>) =>
    [...new Set(map.fromJava(lines))]
      .filter((line) => line <= view.state.doc.lines)
      .sort((one, other) => one - other)
      .map((line) => view.state.doc.line(line).from);
  const stopLighting = effect(() => {
    const lines = Decoration.set(starts(lit.value).map((start) => litLine.range(start)));
    if (!RangeSet.eq([lines], [view.state.field(litLines)])) view.dispatch({ effects: setLit.of(lines) });
  });
  const stopScrolling = effect(() => {
    const pointed = selected.value;
    if (!pointed || pointed.origin === view) return;
    const [first] = untracked(() => starts(pointed.lines));
    if (first === undefined) return;
    // Only the editor scrolls: on a narrow screen, the page must stay where the reader is.
    const { top, bottom } = view.lineBlockAt(first);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
  });
  return () => {
    stopLighting();
    stopScrolling();
  };
}
