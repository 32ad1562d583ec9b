// The draft: the source and every setting that a reload or a share link keeps.

import { batch, signal } from "@preact/signals";
import * as v from "valibot";

export const MAX_SOURCE_BYTES = 4 << 20;

/** A launch as typed: each axis list and each argument is the text of its field. */
const LaunchForm = v.object({
  global: v.optional(v.string(), ""),
  local: v.optional(v.string(), ""),
  tile: v.optional(v.string(), ""),
  warp: v.optional(v.string(), ""),
  args: v.optional(v.record(v.string(), v.string()), {}),
});

const Draft = v.object({
  name: v.optional(v.string(), "Main.java"),
  source: v.string(),
  view: v.optional(v.picklist(["cuda", "opencl", "both", "ir", "passes"]), "cuda"),
  stage: v.optional(v.picklist(["java", "gpu", "optimized", "flat"]), "gpu"),
  /** Empty for every kernel. */
  kernel: v.optional(v.string(), ""),
  float: v.optional(v.picklist(["exact", "default", "fast"]), "default"),
  literal: v.optional(v.boolean(), false),
  checked: v.optional(v.boolean(), false),
  specialised: v.optional(v.boolean(), false),
  /** By the kernel's name. */
  launches: v.optional(v.record(v.string(), LaunchForm), {}),
  task: v.optional(v.picklist(["main", "tests", "kernel"]), "main"),
  args: v.optional(v.string(), ""),
});

export type LaunchForm = v.InferOutput<typeof LaunchForm>;
export type Draft = v.InferOutput<typeof Draft>;
/** A draft that may leave settings at their defaults. */
export type PartialDraft = v.InferInput<typeof Draft>;

export const draft = signal(parseDraft({ source: "" }));

/** Counts the programs opened, so that what was known of one is not shown for the next. */
export const opened = signal(0);

/** Throws unless `data` has the shape of a draft. */
export function parseDraft(data: unknown): Draft {
  const parsed = v.parse(Draft, data);
  // The editor counts each line break as one character.
  return { ...parsed, source: parsed.source.replace(/\r\n?/g, "\n") };
}

export function change(changes: Partial<Draft>) {
  draft.value = { ...draft.value, ...changes };
}

export function open(program: PartialDraft) {
  const next = parseDraft({ view: draft.value.view, stage: draft.value.stage, ...program });
  batch(() => {
    opened.value++;
    draft.value = next;
  });
}
