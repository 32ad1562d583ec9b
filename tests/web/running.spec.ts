// Running programs: in the browser, and through `milliner serve`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { example, MILLINER, test } from "./support";

test("every example of the gallery compiles and runs", async ({ playground }) => {
  const titles = await playground.field("Examples").locator("option").allTextContents();
  expect(titles.length).toBeGreaterThan(5);
  for (const title of titles) {
    await playground.choose(title);
    await playground.run();
    await expect(playground.outcome(), title).toContainText("Finished");
    await expect(playground.page.locator(".verdict"), title).toHaveText(/\d kernels?/);
  }
});

test("main takes arguments, and its buffers can be read", async ({ playground }) => {
  await playground.field("Arguments").fill("300");
  await playground.run();
  await expect(playground.output()).toHaveText("sum[299] = 448.5\n");
  await playground.tab("Buffers").click();
  await playground.field("From index").fill("298");
  await expect(playground.field("Elements").locator("td")).toHaveText(["447", "448.5"]);
  await playground.field("Picture").check();
  await playground.field("Width").fill("20");
  await expect(playground.page.locator("canvas")).toHaveAttribute("height", "15");
});

test("a grid is shown as a picture", async ({ playground, page }) => {
  await playground.choose("Mandelbrot");
  await playground.run();
  await playground.tab("Buffers").click();
  await expect(page.locator("canvas")).toHaveAttribute("width", "480");
  const colours = await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    return new Set(new Uint32Array(Uint8Array.from(pixels).buffer)).size;
  });
  expect(colours).toBe(48);
});

test("tests report their verdicts", async ({ playground }) => {
  const failing = "@HatTest static void wrong() { HATAsserts.assertEquals(4, sumUpTo(2)); }\n    @HatTest";
  await playground.open("Reduction.java", example("Reduction.java").replace("@HatTest", failing));
  await playground.field("What to run").selectOption("tests");
  await playground.run();
  await expect(playground.output()).toContainText("Reduction#wrong ... failed");
  await expect(playground.output()).toContainText("Reduction#sumsAPartialGroup ... passed");
  await expect(playground.outcome()).toContainText("status 1");
});

test("a run shows the warnings of its kernels", async ({ playground }) => {
  const annotated = "$1@optkl.ifacemapper.MappableIface.RO ";
  await playground.open(
    "VectorAdd.java",
    example("VectorAdd.java").replace(/(add\(F32Array a, F32Array b, )/, annotated),
  );
  await playground.run();
  await expect(playground.output().locator(".warning")).toContainText("@RO");
  await expect(playground.outcome()).toContainText("Finished");
});

test("a lone kernel runs on generated buffers, with checks", async ({ playground }) => {
  await playground.open(
    "Bare.java",
    "@Reflect static void count(S32Array out, int step) { out.array(KernelContext.GIX(), step * KernelContext.GIX()); }",
  );
  await playground.tab("Launch facts").click();
  await playground.field("step").fill("3");
  await playground.field("What to run").selectOption("kernel");
  await playground.run();
  await playground.tab("Buffers").click();
  await expect(playground.field("Elements").locator("td").nth(5)).toHaveText("15");
  await playground.field("out").fill("zeros:31");
  await playground.run();
  await expect(playground.output()).toContainText("index 31 out of bounds for length 31");
});

test("the sanitizer finds a race that the interpreter lets pass", async ({ playground }) => {
  await playground.open("Race.java", example("VectorAdd.java").replace("sum.array(i, a", "sum.array(i / 2, a"));
  await playground.run();
  await expect(playground.outcome()).toContainText("Finished");
  await playground.field("Device").selectOption("sanitizer");
  await playground.run();
  await expect(playground.output()).toContainText(/data race.*Race\.java:17/s);
});

test("an endless program can be stopped, and a flood of output is cut off", async ({ playground, page }) => {
  await playground.open("Spin.java", 'void main() { IO.println("spinning"); while (true) {} }');
  await playground.button("Run").click();
  await expect(playground.output()).toContainText("spinning");
  await playground.button("Stop").click();
  await expect(playground.outcome()).toHaveText("Stopped");
  await expect.poll(() => page.workers().length).toBe(1);
  await playground.open("Flood.java", 'void main() { while (true) IO.println("0123456789".repeat(20)); }');
  await playground.run();
  await expect(playground.output().locator(".error")).toContainText("printed more than the limit");
});

test("under serve, a program runs on OpenCL with each kernel's times", async ({ playground, page }) => {
  const server = spawn(MILLINER, ["serve", "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const address = String(await once(server.stdout, "data")).trim();
    await playground.visit(address);
    expect(page.url()).not.toContain("token");
    await expect(playground.field("Device")).toContainText("cpu");
    test.skip(!(await playground.field("Device").textContent())?.includes("opencl:0"), "there is no OpenCL device");
    await playground.field("Device").selectOption("opencl:0");
    await playground.run();
    await expect(playground.output()).toHaveText("sum[1023] = 1534.5\n");
    await expect(page.locator(".kernels thead")).toContainText("At -O0");
    await expect(page.locator(".kernels tbody td.number")).toHaveText([/\d [µm]s/, /\d [µm]s/, /\d×/, "Show what ran"]);
  } finally {
    server.kill();
  }
});
