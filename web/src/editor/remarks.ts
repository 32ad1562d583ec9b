// The optimiser's remarks, at the ends of the lines that they are about.

import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Remark } from "milliner";

const setRemarks = StateEffect.define<DecorationSet>();

export const remarkMarks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, transaction) =>
    transaction.effects.find((change) => change.is(setRemarks))?.value ?? marks.map(transaction.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** No effect, if the marks would stay as they are. */
export function showRemarks(state: EditorState, remarks: Remark[]): StateEffect<DecorationSet>[] {
  const { doc } = state;
  const marks = [...Map.groupBy(remarks, (remark) => remark.location?.line ?? 0)]
    .filter(([line]) => line >= 1 && line <= doc.lines)
    .map(([line, here]) => Decoration.widget({ widget: new RemarkChip(here), side: 1 }).range(doc.line(line).to));
  const fresh = Decoration.set(marks, true);
  return RangeSet.eq([fresh], [state.field(remarkMarks)]) ? [] : [setRemarks.of(fresh)];
}

class RemarkChip extends WidgetType {
  private readonly applied: boolean;
  private readonly label: string;
  private readonly details: string;

  constructor(remarks: Remark[]) {
    super();
    const applied = remarks.filter((remark) => remark.applied);
    const named = applied.length > 0 ? applied : remarks;
    this.applied = applied.length > 0;
    this.label = [...new Set(named.map(({ pass }) => pass))].join(" · ");
    this.details = remarks.map(({ pass, message }) => `${pass}: ${message}`).join("\n");
  }

  override eq(other: RemarkChip): boolean {
    return other.details === this.details;
  }

  override toDOM(): HTMLElement {
    const chip = document.createElement("span");
    chip.className = `cm-remark ${this.applied ? "applied" : "declined"}`;
    chip.textContent = this.label;
    chip.title = this.details;
    return chip;
  }
}
