// The page's link to `milliner serve`, which opens it with a token in the address.

import { computed, signal } from "@preact/signals";
import type { RunEvent, RunRequest } from "milliner/run";
import { readStored, store } from "./storage";
import { tell } from "./ui";

const TOKEN_KEY = "milliner.token";

export interface Device {
  /** As `--device` takes it. */
  id: string;
  name: string;
}

/** The machine's devices. A static host has none. */
export const devices = signal<Device[]>([]);
/** What every page can run on, in the browser. */
export const ENGINES = ["interpreter", "sanitizer"];
/** The id of the chosen device, or one of the engines. */
export const device = signal("interpreter");
export const inBrowser = computed(() => ENGINES.includes(device.value));

const token = takeToken();

export async function findDevices() {
  if (!token) return;
  try {
    devices.value = await (await call("api/devices")).json();
    device.value = devices.value[0]?.id ?? device.value;
  } catch (error) {
    tell(`This machine's devices are out of reach: ${error instanceof Error ? error.message : error}`);
  }
}

export async function runOnServer(request: RunRequest, report: (event: RunEvent) => void, signal: AbortSignal) {
  const body = JSON.stringify({ device: device.value, run: request });
  const response = await call("api/run", { method: "POST", body, signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const [first = "", ...rest] = chunk.value.split("\n");
    const lines = [partial + first, ...rest];
    partial = lines.pop() ?? "";
    for (const line of lines) report(JSON.parse(line));
  }
}

async function call(path: string, options: RequestInit = {}): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const response = await fetch(path, { ...options, headers });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Moves the token out of the address, so that no link or bookmark carries it. */
function takeToken(): string | null {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return readStored(TOKEN_KEY, "sessionStorage");
  store(TOKEN_KEY, given, "sessionStorage");
  history.replaceState(null, "", location.pathname + location.hash);
  return given;
}
