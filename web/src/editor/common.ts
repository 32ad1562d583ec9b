// What every editor on the page shares. Colours are in `styles/editor.css`.

import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";

const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.self, tags.null], class: "token-keyword" },
  { tag: [tags.typeName, tags.className], class: "token-type" },
  { tag: [tags.number, tags.bool, tags.atom], class: "token-number" },
  { tag: [tags.string, tags.character], class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.function(tags.variableName), tags.standard(tags.variableName)], class: "token-function" },
  { tag: [tags.meta, tags.annotation, tags.labelName], class: "token-meta" },
]);

export function common(label: string): Extension {
  return [
    lineNumbers(),
    highlightSpecialChars(),
    bracketMatching(),
    syntaxHighlighting(highlighter),
    search({ top: true }),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export const readOnly: Extension = EditorState.readOnly.of(true);

/** Mounts the editor that `create` makes in an element, and makes it anew when `key` changes. */
export function useEditor(
  key: unknown,
  create: (parent: HTMLElement, onDestroy: (task: () => void) => void) => EditorView,
) {
  const element = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  useLayoutEffect(() => {
    if (!element.current) return;
    const tasks: (() => void)[] = [];
    const created = create(element.current, (task) => tasks.push(task));
    view.current = created;
    return () => {
      for (const task of tasks) task();
      created.destroy();
    };
  }, [key]);
  return { element, view };
}

/** Replaces only the middle that differs, which keeps the scroll position and most of the highlighting. */
export function replaceText(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from++;
  let tail = 0;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({ changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) } });
}

/** Brings a line to the top. Unlike `scrollIntoView`, it never moves the page. */
export function scrollToTop(view: EditorView, position: number) {
  // By then the editor has measured itself, and has made its own corrections to the scroll position.
  requestAnimationFrame(() => {
    const { top } = view.lineBlockAt(Math.min(position, view.state.doc.length));
    view.scrollDOM.scrollTop = top && top + view.documentPadding.top;
  });
}
