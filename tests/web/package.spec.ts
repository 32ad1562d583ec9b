// The npm package as its users get it: the packed tarball, installed in an empty folder.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { build } from "vite";
import { example, host, MILLINER, repository } from "./support";

const vectorAdd = example("VectorAdd.java");
let folder: string;
let milliner: typeof import("milliner");

const inFolder = (program: string, ...args: string[]) => execFileSync(program, args, { cwd: folder }).toString();

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "milliner-package-"));
  const tarball = inFolder("npm", "pack", "--silent", repository("codegen-wasm/npm")).trim();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  inFolder("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  writeFileSync(join(folder, "entry.js"), 'export * from "milliner";');
  milliner = await import(pathToFileURL(join(folder, "entry.js")).href);
  await milliner.init();
});

test.afterAll(() => rmSync(folder, { recursive: true }));

/** Each lone Java file and each folder in `parent`, with the files that it stands for. */
function programsIn(parent: string): string[][] {
  const javaUnder = (path: string): string[] =>
    statSync(path).isDirectory()
      ? readdirSync(path)
          .sort()
          .flatMap((name) => javaUnder(join(path, name)))
      : [path].filter((name) => name.endsWith(".java"));
  return readdirSync(parent)
    .map((name) => javaUnder(join(parent, name)))
    .filter((files) => files.length > 0);
}

function expectSameCode(files: string[], flags: string[], options: import("milliner").CompileOptions) {
  const printed = spawnSync(MILLINER, ["emit", ...files, ...flags], { encoding: "utf8", maxBuffer: 1 << 28 });
  expect(printed.status, printed.stderr).toBeLessThan(2);
  const { code } = milliner.compile(
    files.map((name) => ({ name, text: readFileSync(name, "utf8") })),
    options,
  );
  expect(code, `${files[0]} ${flags}`).toBe(printed.stdout);
  return code;
}

for (const parent of ["tests/programs", "benchmarks/workloads", "examples"]) {
  test(`${parent} give the code of milliner emit, byte for byte`, () => {
    const codes = programsIn(repository(parent)).flatMap((files) =>
      (["cuda", "opencl"] as const).map((target) => expectSameCode(files, ["--target", target], { target })),
    );
    expect(codes.filter(Boolean).length).toBeGreaterThan(10);
  });
}

test("so does each option", () => {
  const files = [repository("examples/MatMul.java")];
  const args = { a: "random:512x512", b: "a", c: "zeros:262144", n: 512 };
  const launch = [
    "--global",
    "512,512",
    ...Object.entries(args).flatMap(([name, value]) => ["--arg", `${name}=${value}`]),
  ];
  const codes = [
    expectSameCode(files, launch, { launch: { global: [512, 512], args } }),
    expectSameCode(files, [...launch, "-O0"], { launch: { global: [512, 512], args }, literal: true }),
    expectSameCode(files, ["--checked", "--kernel", "multiply"], { checked: true, kernel: "multiply" }),
    expectSameCode(files, ["--float", "exact"], { float: "exact" }),
    expectSameCode(files, ["--target", "ir", "--stage", "flat"], { target: "ir", stage: "flat" }),
    expectSameCode(files, ["--target", "json", "--stage", "java"], { target: "json", stage: "java" }),
  ];
  expect(new Set(codes).size).toBe(codes.length);
});

const compilerBytes = () =>
  gzipSync(readFileSync(join(folder, "node_modules/milliner/wasm/compiler_bg.wasm")), { level: 9 }).length;

test.fail("the goal that is not yet met: the compiler is at most 600 KB gzipped", () => {
  expect(compilerBytes()).toBeLessThanOrEqual(600_000);
});

test("meanwhile, it does not grow past 1,050 KB", () => {
  console.log(`the compiler is ${compilerBytes()} bytes gzipped`);
  expect(compilerBytes()).toBeLessThanOrEqual(1_050_000);
});

test("positions count UTF-16 units", () => {
  const source = vectorAdd.replace("int i = GIX();", "/* 🎩é */ int i = GIX();");
  const { code, sourceMap, kernels } = milliner.compile(source);
  const mapped = sourceMap.find(({ start, end }) => code.slice(start, end).startsWith("int i ="));
  expect("int i = GIX();").toContain(source.slice(mapped?.source.start, mapped?.source.end) || "nothing");
  expect(kernels).toMatchObject([{ version: 1, name: "VectorAdd#add" }]);

  const broken = source.replace("GIX()", "nowhere");
  const start = broken.indexOf("nowhere");
  const column = start - broken.lastIndexOf("\n", start);
  expect(milliner.compile(broken).diagnostics[0]?.location).toMatchObject({
    file: "Main.java",
    start,
    end: start + 7,
    column,
  });
});

test("bad programs and options give diagnostics, and the module stays usable", () => {
  const { code } = milliner.compile(vectorAdd);
  const nested = (depth: number) => vectorAdd.replace("GIX()", `${"(1 + ".repeat(depth)}GIX()${")".repeat(depth)}`);
  for (const source of ["", "class {", "\ud800\0", nested(100_000), '{"version": 99}', "milliner ir 1 stage"]) {
    expect(milliner.compile(source).diagnostics[0]?.severity).toBe("error");
  }
  for (const options of [{ target: "metal" }, { kernal: "add" }, { kernel: "none" }, { launch: { global: [-1] } }]) {
    expect(milliner.compile(vectorAdd, options as object).diagnostics[0]?.severity).toBe("error");
  }
  expect(milliner.compile(nested(100)).diagnostics).toEqual([]);
  expect(milliner.compile(vectorAdd).code).toBe(code);
});

test("the example build script writes code and manifests", () => {
  cpSync(repository("examples/npm/build-kernels.mjs"), join(folder, "build-kernels.mjs"));
  cpSync(repository("examples/VectorAdd.java"), join(folder, "src/VectorAdd.java"));
  inFolder("node", "build-kernels.mjs");
  expect(readFileSync(join(folder, "build/kernels.cl"), "utf8")).toContain("get_global_id");
  expect(JSON.parse(readFileSync(join(folder, "build/kernels.cu.json"), "utf8"))[0].name).toBe("VectorAdd#add");
});

test("the types serve a strict TypeScript project, and the interpreter runs in Node", () => {
  const script = `import { init, run } from "milliner/run";
    await init();
    run({ files: [{ name: "A.java", text: "void main() { IO.println(6 * 7); }" }], task: { kind: "main" } }, (event) => {
      if (event.type === "output") console.log(event.text.trim());
    });`;
  writeFileSync(join(folder, "typed.ts"), script);
  inFolder(repository("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts");
  expect(inFolder("node", "typed.js").trim()).toBe("42");
});

test("a Vite build holds the compiler alone, and works in a browser", async ({ page }) => {
  const script = `import { compile, init } from "milliner";
    init().then(() => { document.body.textContent = compile(${JSON.stringify(vectorAdd)}).code; });`;
  writeFileSync(join(folder, "main.js"), script);
  writeFileSync(join(folder, "index.html"), '<script type="module" src="./main.js"></script>');
  await build({ root: folder, base: "./", configFile: false, logLevel: "error" });
  expect(readdirSync(join(folder, "dist/assets")).filter((name) => name.endsWith(".wasm"))).toHaveLength(1);
  const { address, close } = await host(join(folder, "dist"));
  await page.goto(address);
  await expect(page.locator("body")).toContainText("__global__");
  await close();
});

test("it works in a browser with no bundler", async ({ page }) => {
  const imports = { milliner: "./node_modules/milliner/dist/index.js" };
  const script = `import { compile, init } from "milliner";
    await init();
    document.body.textContent = compile(${JSON.stringify(vectorAdd)}, { target: "opencl" }).code;`;
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">${script}</script>`;
  writeFileSync(join(folder, "plain.html"), html);
  const { address, close } = await host(folder);
  await page.goto(`${address}plain.html`);
  await expect(page.locator("body")).toContainText("get_global_id");
  await close();
});
