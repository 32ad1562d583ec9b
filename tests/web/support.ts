// What the tests share: the repository's files, a static host, and the page as a user handles it.

import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { preview } from "vite";

export const repository = (...path: string[]) => join(import.meta.dirname, "../..", ...path);
export const example = (name: string) => readFileSync(repository("examples", name), "utf8");
export const MILLINER = process.env.MILLINER ?? repository("target/debug/milliner");

/** Serves a folder on loopback, from a folder of the host's own. */
export async function host(folder: string) {
  const server = await preview({
    configFile: false,
    root: dirname(folder),
    base: "/any/folder/",
    appType: "mpa",
    build: { outDir: basename(folder) },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { address: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

export class Playground {
  constructor(readonly page: Page) {}

  editor = (name: string) => this.page.locator(`[data-editor="${name}"]`);
  line = (editor: string, text: string) => this.editor(editor).locator(".cm-line", { hasText: text }).first();
  lit = (editor: string) => this.editor(editor).locator(".cm-linked");
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  field = (name: string) => this.page.getByLabel(name, { exact: true });
  panel = (name: string) => this.page.getByRole("tabpanel", { name });
  tab = (name: string) => this.page.getByRole("tab", { name: new RegExp(`^${name} ?\\d*$`) });
  choose = (title: string) => this.field("Examples").selectOption(title);
  output = () => this.page.getByRole("log");
  outcome = () => this.page.locator(".outcome");

  async visit(address: string) {
    await this.page.goto(address);
    await expect(this.page.locator(".verdict")).toBeVisible();
  }

  async open(name: string, source: string) {
    await this.page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(source) });
    await expect(this.page.getByRole("heading", { name })).toBeVisible();
  }

  /** Types at the end of the first Java line that holds `text`, less `back` characters. */
  async typeIn(text: string, typed: string, back = 0) {
    await this.line("java", text).click({ position: { x: 12, y: 8 } });
    await this.page.keyboard.press("End");
    for (let step = 0; step < back; step++) await this.page.keyboard.press("ArrowLeft");
    await this.page.keyboard.type(typed);
  }

  /** The whole of what a copy button copies: an editor only renders the lines in view. */
  async copied(what: string): Promise<string> {
    await this.button(`Copy ${what}`).click();
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async run() {
    await this.button("Run").click();
    await expect(this.outcome()).toHaveAttribute("data-state", "finished", { timeout: 120_000 });
  }
}

/** Gives each test the built playground. It fails if the page throws, or asks another site for anything. */
export const test = base.extend<{ playground: Playground }, { site: string }>({
  site: [
    async ({ browserName: _ }, use) => {
      const { address, close } = await host(repository("web/dist"));
      await use(address);
      await close();
    },
    { scope: "worker" },
  ],
  playground: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("request", (request) => {
      if (!/^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url())) faults.push(`fetched ${request.url()}`);
    });
    const playground = new Playground(page);
    await playground.visit(site);
    await use(playground);
    expect(faults).toEqual([]);
  },
});
