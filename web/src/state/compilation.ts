// Compiles the draft whenever it changes, and keeps the last good output while the source is broken.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { wrap } from "comlink";
import type { CompileOptions, Kernel } from "milliner";
import type { CompilerService, Result } from "../workers/compiler";
import { change, type Draft, draft, opened } from "./draft";
import { emptyForm, toLaunch } from "./launch";
import { tell } from "./ui";

export interface Compiled {
  /** Which opened program this is. */
  program: number;
  source: string;
  options: CompileOptions[];
  /** One for each of `options`: two when CUDA and OpenCL stand side by side. */
  results: Result[];
}

export const compiler = wrap<CompilerService>(
  new Worker(new URL("../workers/compiler.ts", import.meta.url), { type: "module" }),
);

/** The newest compilation, good or not. */
export const latest = signal<Compiled | undefined>(undefined);
/** The compilation whose code is on show. */
export const shown = signal<Compiled | undefined>(undefined);
export const stale = computed(() => shown.value !== undefined && shown.value !== latest.value);
/** The program's kernels, as last known. */
export const kernels = signal<Kernel[]>([]);

const distinct = <T>(items: T[], key: (item: T) => string) => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];

export const diagnostics = computed(() =>
  distinct(latest.value?.results.flatMap((result) => result.diagnostics) ?? [], ({ rendered }) => rendered),
);

export const remarks = computed(() =>
  distinct(
    shown.value?.results[0]?.remarks ?? [],
    ({ pass, message, location }) => `${location?.line} ${pass} ${message}`,
  ),
);

/** The kernel that launch facts are about. */
export const currentKernel = computed(
  () => kernels.value.find((kernel) => kernel.name === draft.value.kernel) ?? kernels.value[0],
);

const requested = computed(() => JSON.stringify(optionsOf(draft.value, currentKernel.value)));
const source = computed(() => draft.value.source);

/** One compilation at a time. Keystrokes that arrive meanwhile share the next. */
export async function startCompiling() {
  let busy = false;
  let waiting = false;
  async function catchUp() {
    waiting = true;
    if (busy) return;
    busy = true;
    try {
      while (waiting) {
        waiting = false;
        await refresh();
      }
    } finally {
      busy = false;
    }
  }
  try {
    await compiler.init();
  } catch (error) {
    return tell(`The compiler could not be loaded: ${error}`);
  }
  // The request leaves at once, so that the worker compiles while the page draws the keystroke.
  effect(() => {
    void [source.value, requested.value, opened.value];
    untracked(catchUp);
  });
}

async function refresh() {
  const options: CompileOptions[] = JSON.parse(requested.value);
  const fresh = await compileSource(source.value, options);
  const previous = shown.value?.program === fresh.program ? shown.value : undefined;
  let next: Compiled | undefined = previous && isWorse(fresh, previous) ? previous : fresh;
  if (next !== fresh && next.source !== fresh.source && JSON.stringify(next.options) !== JSON.stringify(options)) {
    // The view changed while the source is broken, so the last good source is shown in the new view.
    const again = await compileSource(next.source, options);
    next = isWorse(again, next) ? next : again;
  }
  if (fresh.program !== opened.value) return;
  const found = fresh.results[0]?.found ?? [];
  batch(() => {
    latest.value = fresh;
    shown.value = next;
    if (next === fresh || found.some((kernel) => kernel.signature)) kernels.value = found;
    const { kernel } = draft.value;
    if (kernel && found.length > 0 && !found.some(({ name }) => name === kernel)) change({ kernel: "" });
  });
}

async function compileSource(text: string, options: CompileOptions[]): Promise<Compiled> {
  const program = opened.value;
  return { program, source: text, options, results: await compiler.compile({ name: draft.value.name, text }, options) };
}

/** Whether errors have cost `fresh` code that `previous` has. Another program, pasted over it, is not worse. */
function isWorse(fresh: Compiled, previous: Compiled): boolean {
  const [result, before] = [fresh.results[0], previous.results[0]];
  if (!result?.diagnostics.some(({ severity }) => severity === "error") || !before?.code) return false;
  if (!result.code) return true;
  const names = (of: Result) => of.found.filter((kernel) => kernel.signature).map(({ name }) => name);
  const kept = names(before).filter((name) => names(result).includes(name));
  return kept.length > 0 && kept.length < names(before).length;
}

function optionsOf(settings: Draft, kernel: Kernel | undefined): CompileOptions[] {
  const { view, stage, float, literal, checked, specialised, launches } = settings;
  const name = settings.kernel || (specialised ? kernel?.name : undefined);
  const common: CompileOptions = { float, literal, checked, kernel: name, hostCode: true };
  if (specialised && name) {
    common.launch = toLaunch(launches[name] ?? emptyForm, kernel?.name === name ? kernel : undefined);
  }
  switch (view) {
    case "both":
      return [
        { ...common, target: "cuda" },
        { ...common, target: "opencl" },
      ];
    case "ir":
      return [{ ...common, target: "ir", stage, locations: false }];
    case "passes":
      return [{ ...common, target: "ir", passes: true, locations: false }];
    default:
      return [{ ...common, target: view }];
  }
}
