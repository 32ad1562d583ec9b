// Writing Java, and reading what it becomes.

import { expect } from "@playwright/test";
import { example, test } from "./support";

const SUM = "sum.array(i, a.array(i)";

test("typing changes the CUDA", async ({ playground }) => {
  await expect(playground.editor("cuda")).toContainText("__global__");
  await expect(playground.line("java", "static void add").locator(".token-keyword").first()).toHaveText("static");
  await playground.typeIn(SUM, " * 7.5f", 2);
  await expect(playground.editor("cuda")).toContainText("7.5f");
});

test("an error is underlined, and the last good output stands", async ({ playground }) => {
  await playground.typeIn(SUM, " /* 🎩 é */ + missing", 2);
  await expect(playground.editor("java").locator(".cm-lintRange-error")).toHaveText("missing");
  await expect(playground.page.getByText("Showing the last good output")).toBeVisible();
  await expect(playground.editor("cuda")).toContainText("__global__");
  await playground.tab("Problems").click();
  await expect(playground.panel("Problems")).toContainText("missing");
  await playground.tab("OpenCL").click();
  await expect(playground.editor("opencl")).toContainText("get_global_id");
});

test("HAT's API is completed", async ({ playground, page }) => {
  await playground.typeIn("int i = GIX", " i += a.le");
  await expect(page.getByRole("option", { name: "length" })).toContainText("() int");
  await page.getByRole("option", { name: "length" }).click();
  await page.keyboard.type("() + LS");
  await expect(page.getByRole("option", { name: "LSX" })).toBeVisible();
  await expect(playground.line("java", "int i = GIX")).toContainText("a.length() + LS");
});

test("hovering or selecting on one side lights the others", async ({ playground, page }) => {
  await playground.tab("Both").click();
  await playground.line("java", "int i = GIX").hover();
  await expect(playground.lit("cuda").first()).toContainText("threadIdx.x");
  await expect(playground.lit("opencl").first()).toContainText("get_global_id");
  await playground.line("opencl", "a->array[").hover();
  await expect(playground.lit("java")).toContainText([SUM]);
  await playground.line("cuda", "int i =").click();
  await page.getByRole("heading", { name: "Milliner" }).hover();
  await expect(playground.lit("java")).toContainText(["int i = GIX"]);
});

test("every stage of the IR is shown, linked to the Java", async ({ playground }) => {
  await playground.tab("IR").click();
  for (const stage of ["java", "gpu", "optimized", "flat"]) {
    await playground.tab(stage).click();
    await expect(playground.editor("ir")).toContainText(`stage ${stage}`);
  }
  await playground.line("java", SUM).hover();
  await expect(playground.lit("ir").filter({ hasText: "gpu.store" })).toHaveCount(1);
});

test("each pass has a diff, and remarks stand beside the Java", async ({ playground, page }) => {
  await playground.choose("Matrix product");
  await expect(playground.editor("java").locator(".cm-remark.applied").first()).toBeVisible();
  await expect(playground.panel("Remarks").locator(".applied").first()).toContainText("line");
  await playground.tab("Passes").click();
  await page.getByRole("list", { name: "Passes" }).locator("[data-changed=true]").last().click();
  await expect(playground.editor("diff").locator(".cm-changedLine, .cm-deletedChunk").first()).toBeAttached();
  await page.getByRole("button", { name: "input" }).click();
  await expect(playground.editor("diff").locator(".cm-changedLine, .cm-deletedChunk")).toHaveCount(0);
});

test("launch facts are taken from main, and can be edited", async ({ playground }) => {
  await playground.field("Arguments").fill("777");
  await playground.tab("Launch facts").click();
  await playground.button("Take from main").click();
  await expect(playground.field("global")).toHaveValue("777");
  await expect(playground.field("sum")).toHaveValue("random:777");
  await expect.poll(() => playground.copied("the CUDA")).toContain("777");
  await playground.field("sum").fill("zeros:555");
  await expect.poll(() => playground.copied("the CUDA")).toContain("555");
  await playground.field("sum").fill("12");
  await expect(playground.page.locator(".verdict")).toContainText("expected a buffer");
});

test("layouts and the use of local memory are shown", async ({ playground }) => {
  await playground.choose("Tiled F16 product");
  await playground.tab("Memory").click();
  await expect(playground.panel("Memory")).toContainText("multiply takes 1,024 bytes of local memory");
  await expect(playground.panel("Memory")).toContainText("of 227 KiB");
  await expect(playground.panel("Memory").getByRole("row").last()).toHaveText(/array\s*f16\[256\]\s*0\s*512/);
});

test("one kernel of several can be chosen", async ({ playground }) => {
  const second = "@Reflect static void clear(F32Array z) { z.array(GIX(), 0f); }\n    public static void main";
  await playground.open("Two.java", example("VectorAdd.java").replace("public static void main", second));
  await expect(playground.page.locator(".verdict")).toHaveText("2 kernels");
  await playground.field("Kernel").selectOption("clear");
  await expect.poll(() => playground.copied("the CUDA")).not.toContain("VectorAdd#add");
  expect(await playground.copied("the CUDA")).toContain("clear");
});
