// The compiler, off the thread that handles typing.

import { expose } from "comlink";
import { type CompileOptions, compile, complete, init, type SourceFile } from "milliner";

const service = {
  compile: (file: SourceFile, each: CompileOptions[]) => each.map((options) => compile([file], options)),
  complete,
  init: () => init(),
};

export type CompilerService = typeof service;

expose(service);
