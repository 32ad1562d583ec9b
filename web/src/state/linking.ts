// Which Java lines are pointed at. Every view lights the lines that stand for them.

import { computed, signal } from "@preact/signals";

export interface Pointing {
  lines: ReadonlySet<number>;
  /** The view that points, which need not scroll. */
  origin?: object;
}

export const hovered = signal<Pointing | undefined>(undefined);
export const selected = signal<Pointing | undefined>(undefined);
export const lit = computed(() => (hovered.value ?? selected.value)?.lines ?? new Set<number>());
