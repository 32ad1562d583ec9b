// Generated code: plain and linked to the Java, or as a diff.

import type { Language } from "@codemirror/language";
import { unifiedMergeView } from "@codemirror/merge";
import { EditorView } from "@codemirror/view";
import { useSignal } from "@preact/signals";
import type { Mapping } from "milliner";
import { useLayoutEffect } from "preact/hooks";
import { common, readOnly, replaceText, scrollToTop, useEditor } from "./common";
import { ir } from "./languages";
import { type LineMap, lighting, pointing } from "./linking";

interface CodeProps {
  name: string;
  label: string;
  language: Language;
  code: string;
  mappings: Mapping[];
}

export function CodeView({ name, label, language, code, mappings }: CodeProps) {
  const current = useSignal(mappings);
  const { element, view } = useEditor(name, (parent, onDestroy) => {
    const map: LineMap = {
      toJava: (first, last) =>
        current.value.filter(({ line }) => line >= first && line <= last).map(({ source }) => source.line),
      fromJava: (lines) => current.value.filter(({ source }) => lines.has(source.line)).map(({ line }) => line),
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
    current.value = mappings;
  }, [code, mappings]);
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
