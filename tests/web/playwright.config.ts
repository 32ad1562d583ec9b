// Tests of the npm package and the playground. `cargo xtask test` builds both, and the binary that MILLINER names.

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? execSync("which chromium chromium-browser google-chrome || true").toString();

export default defineConfig({
  outputDir: "../../target/playwright",
  reporter: "list",
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: chromium.split("\n")[0],
      args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    },
  },
});
