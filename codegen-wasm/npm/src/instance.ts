// One WebAssembly module: loaded once, and started afresh if a call ever traps.

/** Where to find a module, if not beside the package. */
export type WasmSource = URL | Response | BufferSource | WebAssembly.Module;

interface Glue {
  default(input: { module_or_path: WasmSource }): Promise<unknown>;
  __wbg_reset_state(): void;
}

export class Instance {
  #loading: Promise<void> | undefined;
  #ready = false;

  constructor(private readonly glue: Glue) {}

  load(source: WasmSource): Promise<void> {
    this.#loading ??= this.#start(source).catch((error) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  async #start(source: WasmSource) {
    await this.glue.default({ module_or_path: source instanceof URL ? await read(source) : source });
    this.#ready = true;
  }

  /** Running out of memory or stack leaves the module's state undefined, so `recover` gets a new one. */
  call<T>(action: () => T, recover: (cause: string) => T): T {
    if (!this.#ready) throw new Error("milliner: call `await init()` first");
    try {
      return action();
    } catch (error) {
      this.glue.__wbg_reset_state();
      if (!isTrap(error)) throw error;
      return recover(`Milliner ran out of memory or met a fault of its own (${error.message})`);
    }
  }
}

/** Node cannot fetch a file. Its module is named at run time, so that bundlers for the web pass over it. */
async function read(url: URL): Promise<Response | BufferSource> {
  if (url.protocol !== "file:") return fetch(url);
  const files = "node:fs/promises";
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url);
}

/** A full stack is a `RangeError`, or in Firefox an `InternalError`. */
function isTrap(error: unknown): error is Error {
  return error instanceof Error && ["RuntimeError", "RangeError", "InternalError"].includes(error.name);
}

/** JSON with no lone surrogates, and with a launch's arguments as text, which keeps NaN and -0. */
export function toJson(request: unknown): string {
  return JSON.stringify(request, (key, value) => {
    if (typeof value === "string") return value.toWellFormed();
    if (key !== "args" || Array.isArray(value) || typeof value !== "object" || value === null) return value;
    const text = (argument: unknown) => (Object.is(argument, -0) ? "-0" : String(argument));
    return Object.fromEntries(Object.entries(value).map(([name, argument]) => [name, text(argument)]));
  });
}
