// The Java editor: it edits the draft, and shows what the compiler says of it.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { java, javaLanguage } from "@codemirror/lang-java";
import { indentOnInput, indentUnit, syntaxTree } from "@codemirror/language";
import { type Diagnostic, diagnosticCount, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import type { Location } from "milliner";
import { compiler, diagnostics, latest, remarks, stale } from "../state/compilation";
import { change, draft, opened } from "../state/draft";
import { common, replaceText, scrollToTop, useEditor } from "./common";
import { type LineMap, lighting, pointing } from "./linking";
import { remarkMarks, showRemarks } from "./remarks";

/** A place to which the cursor is to go. */
export const destination = signal<Pick<Location, "start"> | undefined>(undefined);

const ownLines: LineMap = {
  toJava: (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index),
  fromJava: (lines) => [...lines],
};

export function JavaEditor() {
  const { element } = useEditor(undefined, (parent, onDestroy) => {
    const view = new EditorView({
      parent,
      doc: draft.peek().source,
      extensions: [
        keymap.of([...closeBracketsKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
        common("Java source"),
        java(),
        indentUnit.of("    "),
        indentOnInput(),
        history(),
        closeBrackets(),
        autocompletion({ icons: false }),
        javaLanguage.data.of({ autocomplete: complete }),
        remarkMarks,
        pointing(ownLines),
      ],
      // The draft changes first, so that the compiler starts before the editor draws.
      dispatchTransactions(transactions, view) {
        const source = transactions.findLast(({ docChanged }) => docChanged)?.newDoc.toString();
        if (source !== undefined && source !== draft.peek().source) change({ source });
        view.update(transactions);
      },
    });
    onDestroy(opened.subscribe(() => showOpened(view)));
    onDestroy(effect(() => annotate(view)));
    onDestroy(effect(() => jump(view)));
    onDestroy(lighting(view, ownLines));
    return view;
  });
  return <div class="editor" data-editor="java" ref={element} />;
}

function annotate(view: EditorView) {
  // Places in older text would be wrong. The marks on show move with the edits until the next result.
  if (latest.value?.source !== draft.peek().source) return;
  const isHere = ({ location }: { location?: Location | null }) => location?.file === draft.peek().name;
  const marks = diagnostics.value.filter(isHere).map(
    ({ location, severity, message, notes, help }): Diagnostic => ({
      from: location?.start ?? 0,
      to: location?.end ?? 0,
      severity: severity === "note" ? "info" : severity,
      message: [message, ...notes, help ?? []].flat().join("\n"),
    }),
  );
  const effects = stale.value ? [] : showRemarks(view.state, remarks.value.filter(isHere));
  if (effects.length + marks.length + diagnosticCount(view.state) > 0) {
    view.dispatch(setDiagnostics(view.state, marks), { effects });
  }
}

/** Takes the text of the program that was opened, and scrolls past its imports. */
function showOpened(view: EditorView) {
  const { source } = draft.peek();
  replaceText(view, source);
  const start = /^(?:\s*(?:import|package) [^;]*;)+\s*\n/.exec(source)?.[0].length ?? 0;
  scrollToTop(view, start);
}

function jump(view: EditorView) {
  if (!destination.value) return;
  const anchor = Math.min(destination.value.start, view.state.doc.length);
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  view.focus();
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\w$]*/);
  const isMember = context.matchBefore(/[\w$)\]]\.[\w$]*/);
  const inProse = /Comment|String|TextBlock|Literal/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (!word || inProse || !(word.text || isMember || context.explicit)) return null;
  const found = await compiler.complete(context.state.doc.toString(), context.pos);
  const options = found.map(({ name, kind, detail }) => ({ label: name, type: kind, detail }));
  return { from: word.from, options, validFor: /^[\w$]*$/ };
}
