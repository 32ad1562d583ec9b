import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site work from any folder.
  base: "./",
  worker: { format: "es" },
  build: {
    target: "es2023",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    license: { fileName: "licenses.md" },
    modulePreload: false,
  },
});
