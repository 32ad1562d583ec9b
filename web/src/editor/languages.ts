// Highlighting for the generated code.

import { StreamLanguage } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";

const words = (list: string) => Object.fromEntries(list.split(" ").map((word) => [word, true]));
const scalars = "char uchar short ushort int uint long ulong half float double".split(" ");
const vectors = scalars.flatMap((scalar) => ["", "2", "4", "8"].map((lanes) => scalar + lanes));

/** CUDA C and OpenCL C. */
export const deviceC = StreamLanguage.define(
  clike({
    name: "c",
    keywords: words(
      "if else for while do switch case default break continue return goto struct union typedef static const " +
        "volatile inline extern sizeof asm restrict __restrict__ __global__ __device__ __shared__ __forceinline__ " +
        "__launch_bounds__ __align__ __kernel __global __local __private __constant __attribute__",
    ),
    types: words(`void bool signed unsigned size_t ${vectors.join(" ")}`),
    builtin: words(
      "threadIdx blockIdx blockDim gridDim __syncthreads barrier get_global_id get_global_size get_local_id " +
        "get_local_size get_group_id get_num_groups",
    ),
    atoms: words("true false"),
    hooks: {
      "#": (stream: { skipToEnd(): void }) => {
        stream.skipToEnd();
        return "meta";
      },
    },
  }),
);

export const ir = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /"(?:[^\\"]|\\.)*"/, token: "string" },
      { regex: /[%$][\w$.]+/, token: "variable" },
      { regex: /[@!^'][\w$.]+/, token: "meta" },
      { regex: /(?:core|java|gpu|tile|host)\.[\w.]+/, token: "builtin" },
      { regex: /(?:milliner|source|layout|class|global|kernel|function|stage|flat|yield)\b/, token: "keyword" },
      {
        regex: /(?:void|boolean|byte|short|char|int|long|float|double|b?f16|ptr|object|vector|struct)\b/,
        token: "type",
      },
      { regex: /-?\d[\w.]*/, token: "number" },
      { regex: /\w+/, token: null },
    ],
  }),
);
