// What the page shows that is no part of the draft: the theme, the open tabs and passing notices.

import { effect, signal } from "@preact/signals";
import { readStored, store } from "./storage";

const THEME_KEY = "milliner.theme";
const NOTICE_MILLISECONDS = 5000;

export const sourceTab = signal<"remarks" | "launch" | "memory" | "problems">("remarks");
export const runTab = signal<"console" | "buffers">("console");
export const notice = signal("");

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
const prefersDark = () => (readStored(THEME_KEY) ?? (systemTheme.matches ? "dark" : "light")) === "dark";
export const dark = signal(prefersDark());

systemTheme.addEventListener("change", () => {
  dark.value = prefersDark();
});

effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

export function toggleTheme() {
  dark.value = !dark.value;
  store(THEME_KEY, dark.value ? "dark" : "light");
}

let noticeTimer: number | undefined;

export function tell(message: string) {
  notice.value = message;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => {
    notice.value = "";
  }, NOTICE_MILLISECONDS);
}
