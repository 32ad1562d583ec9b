// A build step: compiles a folder of Java to CUDA and OpenCL, each with the manifest that says how to launch it.
//
//     node build-kernels.mjs SOURCE_FOLDER OUTPUT_FOLDER

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compile, init } from "milliner";

const [from = "src", to = "build"] = process.argv.slice(2);

const files = {};
for (const name of (await readdir(from, { recursive: true })).sort()) {
  if (name.endsWith(".java")) files[name] = await readFile(join(from, name), "utf8");
}

await init();
await mkdir(to, { recursive: true });
for (const [target, extension] of Object.entries({ cuda: "cu", opencl: "cl" })) {
  const { code, diagnostics, kernels } = compile(files, { target });
  for (const { rendered } of diagnostics) console.error(rendered);
  if (diagnostics.some(({ severity }) => severity === "error")) process.exit(1);
  await writeFile(join(to, `kernels.${extension}`), code);
  await writeFile(join(to, `kernels.${extension}.json`), JSON.stringify(kernels, null, 2));
  console.log(`${target}: ${kernels.map(({ symbol }) => symbol).join(", ")}`);
}
