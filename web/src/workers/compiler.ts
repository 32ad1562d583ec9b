// The compiler, off the thread that handles typing.

import { expose } from "comlink";
import { type CompileOptions, type CompileResult, compile, complete, init, type SourceFile } from "milliner";

/** For each entry of a source map, its line of code and its line of Java. */
export interface LinePairs {
  code: Uint32Array;
  java: Uint32Array;
}

/** What the page shows of a result. Each object in it has to be copied to the page's thread. */
export type Result = Omit<CompileResult, "sourceMap" | "kernels"> & { lines: LinePairs };

function forPage({ sourceMap, kernels: _, ...result }: CompileResult): Result {
  const code = new Uint32Array(sourceMap.map(({ line }) => line));
  return { ...result, lines: { code, java: new Uint32Array(sourceMap.map(({ source }) => source.line)) } };
}

const service = {
  compile: (file: SourceFile, each: CompileOptions[]) => each.map((options) => forPage(compile([file], options))),
  complete,
  init: () => init(),
};

export type CompilerService = typeof service;

expose(service);
