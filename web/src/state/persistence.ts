// Keeps the draft across reloads, and carries it in share links.

import { batch, effect } from "@preact/signals";
import { gallery } from "../gallery";
import { type Draft, draft, MAX_SOURCE_BYTES, open, parseDraft } from "./draft";
import { readStored, store } from "./storage";
import { tell } from "./ui";

/** The format of links and of the stored draft. A field with a default can be added without raising it. */
const VERSION = 1;
const DRAFT_KEY = `milliner.draft.v${VERSION}`;

/** Opens the link's program, else the stored draft, else the first example. Nothing here ever runs a program. */
export async function restoreDraft() {
  open(storedDraft() ?? gallery[0].program);
  await openLink();
  window.addEventListener("hashchange", openLink);
  let first = true;
  effect(() => {
    const current = draft.value;
    // A link that is only looked at leaves the reader's own draft alone.
    if (!first && current !== fromLink) {
      // Compiling the change comes first.
      queueMicrotask(() => store(DRAFT_KEY, JSON.stringify(current)));
      if (location.hash) history.replaceState(null, "", location.pathname);
    }
    first = false;
  });
}

export async function shareLink(): Promise<string> {
  const packed = new Blob([JSON.stringify(draft.value)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${location.origin}${location.pathname}#v${VERSION}/${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

function storedDraft(): Draft | undefined {
  const stored = readStored(DRAFT_KEY);
  try {
    return stored === null ? undefined : parseDraft(JSON.parse(stored));
  } catch {
    tell("The saved draft could not be read.");
    return undefined;
  }
}

let fromLink: Draft | undefined;

async function openLink() {
  const [, version, payload] = /^#v(\d+)\/(.*)$/.exec(location.hash) ?? [];
  if (payload === undefined) return;
  if (Number(version) !== VERSION) {
    tell(`This link has format ${version}, and this playground reads format ${VERSION}.`);
    return;
  }
  try {
    const shared = parseDraft(JSON.parse(await unpack(payload)));
    batch(() => {
      open(shared);
      fromLink = draft.value;
    });
  } catch {
    tell("This link is damaged or too large, and was not opened.");
  }
}

async function unpack(payload: string): Promise<string> {
  const bytes = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > 2 * MAX_SOURCE_BYTES) throw new RangeError("the link holds too much");
      controller.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit),
  ).text();
}
