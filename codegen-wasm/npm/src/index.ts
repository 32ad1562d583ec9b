// Compiles Java written for HAT to CUDA and OpenCL.

import * as wasm from "../wasm/compiler.js";
import { Instance, toJson, type WasmSource } from "./instance.js";
import type { CompileOptions, CompileResult, Completion, SourceFile } from "./types.js";

export type * from "./types.js";
export type { WasmSource };

/** One file's text, texts by file name, or a list of files. */
export type Source = string | Record<string, string> | SourceFile[];

const instance = new Instance(wasm);

/** Loads the compiler. Await it before the other functions; later calls cost nothing. */
export function init(source?: WasmSource): Promise<void> {
  return instance.load(source ?? new URL("../wasm/compiler_bg.wasm", import.meta.url));
}

/** Does what `milliner emit` does. A bad program, or a bad option, gives `diagnostics` and never throws. */
export function compile(source: Source, options: CompileOptions = {}): CompileResult {
  const [files, settings] = [toJson(filesOf(source)), toJson(options)];
  return JSON.parse(instance.call(() => wasm.compile(files, settings), wasm.failure));
}

/** What may replace the word of `source` that ends at `offset`. */
export function complete(source: string, offset: number): Completion[] {
  const completions = () => wasm.complete(source.slice(0, offset), source.slice(offset));
  return JSON.parse(instance.call(completions, () => "[]"));
}

function filesOf(source: Source): SourceFile[] {
  if (typeof source === "string") return [{ name: "Main.java", text: source }];
  return Array.isArray(source) ? source : Object.entries(source).map(([name, text]) => ({ name, text }));
}
