// Input at the limits of nesting and inlining must fit the stacks that WebAssembly has.

import { expect, test } from "@playwright/test";
import { type CompileOptions, compile, init } from "milliner";
import { init as initRunner, run } from "milliner/run";
import { example } from "./support";

const times = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("");

/** Statements for the kernel, and members for its class, that nest `depth` deep. */
const NESTINGS: Record<string, (depth: number) => [statements: string, members?: string]> = {
  parentheses: (depth) => [`i = ${"(i + ".repeat(depth)}1${")".repeat(depth)} & 1;`],
  "unary operators": (depth) => [`i = ${"- ~".repeat(depth)}i & 1;`],
  calls: (depth) => [`i = ${"Math.abs(".repeat(depth)}i${")".repeat(depth)};`],
  subscripts: (depth) => [`i = ${"(int) b.array(".repeat(depth)}i${")".repeat(depth)};`],
  conditionals: (depth) => [`i = ${times(depth, (n) => `i == ${n} ? 1 : `)}i;`],
  "&&": (depth) => [`if (${times(depth, (n) => `a.array(i) != ${n} && `)}i > 0) i--;`],
  "a long sum": (depth) => [`i = (${"i * i + ".repeat(depth)}1) & 1;`],
  "else if": (depth) => [`${times(depth, (n) => `if (i == ${n}) { a.array(i, ${n}); } else `)}{ i--; }`],
  ifs: (depth) => [`${times(depth, (n) => `if (a.array(i) > ${n}) `)}i--;`],
  loops: (depth) => [`${times(depth, (n) => `for (int k${n} = 0; k${n} < (i & 1); k${n}++) `)}a.array(i, 1);`],
  switches: (depth) => [`i = ${"switch (i) { case 0 -> 1; default -> ".repeat(depth)}i;${" };".repeat(depth)}`],
  methods: (depth) => [
    `i = f${depth}(i);`,
    `static int f0(int x) { return x; }${times(depth, (n) => `static int f${n + 1}(int x) { return x > ${n} ? f${n}(x) : x; }`)}`,
  ],
  constants: (depth) => [
    "i += C0;",
    `static final int ${times(depth, (n) => `C${n} = VectorAdd.C${n + 1}, `)}C${depth} = 0;`,
  ],
};

/** Far past every limit. What has no limit must still work there. */
const DEEPEST = 4096;
const TRAP = /fault of its own/;

test.beforeAll(() => Promise.all([init(), initRunner()]));

for (const [name, nest] of Object.entries(NESTINGS)) {
  test(`${name}, as deep as is accepted`, () => {
    const program = (depth: number) => {
      const [statements, members = ""] = nest(depth);
      return example("VectorAdd.java")
        .replace("GIX();", `GIX(); ${statements}`)
        .replace("@Reflect", `${members} @Reflect`);
    };
    const isAccepted = (depth: number, options: CompileOptions = {}) => {
      const { diagnostics } = compile(program(depth), options);
      expect(diagnostics.map(({ message }) => message).join(), `depth ${depth}`).not.toMatch(TRAP);
      return diagnostics.length === 0;
    };
    let deepest = 0;
    for (let step = DEEPEST / 2; step >= 1; step /= 2) if (isAccepted(deepest + step)) deepest += step;
    expect(deepest).toBeGreaterThan(50);

    const launch = { global: [64], args: { a: "zeros:64", b: "zeros:64", sum: "zeros:64" } };
    isAccepted(deepest, { launch, target: "opencl", hostCode: true });
    isAccepted(deepest, { target: "ir", stage: "flat" });
    isAccepted(deepest, { target: "json", stage: "java" });
    const files = [{ name: "VectorAdd.java", text: program(deepest) }];
    run({ files, task: { kind: "main", args: ["64"] } }, (event) => expect(JSON.stringify(event)).not.toMatch(TRAP));
  });
}
