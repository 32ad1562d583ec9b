// Generated code: plain and linked to the Java, or as a diff.

import type { Language } from "@codemirror/language";
import { unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { LinePairs } from "../workers/compiler";
import { common, readOnly, replaceText, scrollToTop, useEditor } from "./common";
import { ir } from "./languages";
import { type LineMap, lighting, pointing } from "./linking";

interface CodeProps {
  name: string;
  label: string;
  language: Language;
  code: string;
  /** Missing while the code does not come from the Java on show. */
  lines: LinePairs | undefined;
}

export function CodeView({ name, label, language, code, lines }: CodeProps) {
  const current = useSignal(lines);
  const { element, view } = useEditor(name, (parent, onDestroy) => {
    const across = (from: keyof LinePairs, to: keyof LinePairs, isWanted: (line: number) => boolean) => {
      const pairs = current.value;
      return pairs ? [...pairs[to].filter((_, index) => isWanted(pairs[from][index] ?? 0))] : [];
    };
    const map: LineMap = {
      toJava: (first, last) => across("code", "java", (line) => line >= first && line <= last),
      fromJava: (java) => across("java", "code", (line) => java.has(line)),
    };
    const created = new EditorView({
      parent,
      doc: code,
      extensions: [common(label), readOnly, language, pointing(map)],
    });
    onDestroy(lighting(created, map));
    return created;
  });
  useLayoutEffect(() => {
    if (view.current) replaceText(view.current, code);
    current.value = lines;
  }, [code, lines]);
  return <div class="editor" data-editor={name} ref={element} />;
}

export function DiffView({ before, after }: { before: string; after: string }) {
  const { element } = useEditor(`${before}\0${after}`, (parent) => {
    const diff = unifiedMergeView({
      original: before,
      mergeControls: false,
      collapseUnchanged: before === after ? undefined : { margin: 4 },
      diffConfig: { scanLimit: 20000, timeout: 200 },
    });
    const view = new EditorView({
      parent,
      doc: after,
      extensions: [common("Changes of the pass"), readOnly, ir, diff, EditorView.lineWrapping],
    });
    scrollToTop(view, Math.max(0, after.search(/^function /m)));
    return view;
  });
  return <div class="editor" data-editor="diff" ref={element} />;
}
