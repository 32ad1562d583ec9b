// Keeping and sharing a program, and the page's looks.

import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import { example, Playground, test } from "./support";

const link = (draft: object) => `#v1/${deflateRawSync(JSON.stringify(draft)).toString("base64url")}`;

test("the draft and its settings survive a reload", async ({ playground, page }) => {
  await playground.typeIn("int i = GIX", " // kept");
  await playground.tab("OpenCL").click();
  await page.reload();
  await expect(playground.editor("java")).toContainText("// kept");
  await expect(playground.editor("opencl")).toContainText("get_global_id");
});

test("code is copied and downloaded", async ({ playground, page }) => {
  expect(await playground.copied("the Java")).toBe(example("VectorAdd.java"));
  const download = page.waitForEvent("download");
  await playground.button("Download the CUDA").click();
  expect((await download).suggestedFilename()).toBe("VectorAdd.cu");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(await playground.copied("the CUDA"));
});

test("a share link opens elsewhere, and does not run", async ({ playground, page, browser }) => {
  await playground.choose("Mandelbrot");
  await playground.typeIn("int x = GIX", " // für 🎩");
  await playground.button("Share").click();
  await expect(page).toHaveURL(/#v1\//);
  const reader = new Playground(await browser.newPage());
  await reader.visit(page.url());
  await expect(reader.editor("java")).toContainText("// für 🎩");
  await expect(reader.editor("cuda")).toContainText("escapeTime");
  await expect(reader.outcome()).toHaveCount(0);
  expect(reader.page.workers()).toHaveLength(1);
  await reader.page.close();
});

test("reading a link leaves one's own draft alone", async ({ playground, site }) => {
  await playground.typeIn("int i = GIX", " // mine");
  await playground.visit(site + link({ source: "class Theirs {}" }));
  await expect(playground.editor("java")).toHaveText(/class Theirs/);
  await playground.visit(site);
  await expect(playground.editor("java")).toContainText("// mine");
});

test("a bad link is refused with its cause", async ({ playground, page, site }) => {
  for (const [fragment, cause] of [
    ["#v1/AAAA", "damaged"],
    ["#v2/AAAA", "format 2"],
    [link({ source: 7 }), "damaged"],
    [link({ source: " ".repeat(20 << 20) }), "too large"],
  ] as const) {
    await playground.visit(site + fragment);
    await expect(page.getByRole("status")).toContainText(cause);
    await expect(playground.editor("java")).toContainText("class VectorAdd");
  }
});

test("names, source and output are only ever text", async ({ playground, page, site }) => {
  const markup = "<img src=x id=planted>";
  const source = `void main() { IO.println("${markup}"); throw new RuntimeException("${markup}"); }`;
  await playground.visit(site + link({ name: markup, source, kernel: markup }));
  await playground.run();
  await expect(playground.output()).toContainText(`${markup}\n`);
  await expect(page.getByRole("heading", { name: markup })).toBeVisible();
  await expect(page.locator("#planted")).toHaveCount(0);
});

test("the theme follows the system until one is chosen", async ({ playground, page }) => {
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(paper).not.toBe(light);
  await playground.button("Light theme").click();
  await page.reload();
  await expect.poll(paper).toBe(light);
});

test("the keyboard reaches the tabs, leaves the editor and runs", async ({ playground, page }) => {
  await playground.tab("CUDA").focus();
  await page.keyboard.press("ArrowRight");
  await expect(playground.tab("OpenCL")).toBeFocused();
  await expect(playground.editor("opencl")).toBeVisible();
  await playground.field("Java source").focus();
  await page.keyboard.press("Control+Enter");
  await expect(playground.output()).toContainText("1534.5");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(playground.field("Height of the Java")).toBeFocused();
  expect(await playground.copied("the Java")).toBe(example("VectorAdd.java"));
});

test("a narrow screen stacks the panes, and does not scroll sideways", async ({ playground, page }) => {
  await page.setViewportSize({ width: 360, height: 720 });
  const [java, cuda] = [await playground.editor("java").boundingBox(), await playground.editor("cuda").boundingBox()];
  expect(cuda?.x).toBe(java?.x);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await playground.run();
});
