// Between the fields of the launch form and the launch that the compiler takes.

import type { Kernel, Launch } from "milliner";
import type { LaunchForm } from "./draft";

export const emptyForm: LaunchForm = { global: "", local: "", tile: "", warp: "", args: {} };

const axes = (text: string) => text.split(/[\s,x×]+/).filter(Boolean);

/** Empty fields stay unknown, and arguments that the kernel no longer has are left out. */
export function toLaunch(form: LaunchForm, kernel: Kernel | undefined): Launch {
  const isParameter = (name: string) =>
    kernel?.signature?.parameters.some((parameter) => parameter.name === name) ?? true;
  const args = Object.entries(form.args).map(([name, text]) => [name, text.trim()] as const);
  return {
    global: axes(form.global).map(Number),
    local: axes(form.local).map(Number),
    tile: axes(form.tile).map(Number),
    warp: axes(form.warp).map((flag) => flag === "true"),
    args: Object.fromEntries(args.filter(([name, text]) => text && isParameter(name))),
  };
}

export function toForm({ global = [], local = [], tile = [], warp = [], args = {} }: Launch): LaunchForm {
  const texts = Object.entries(args).map(([name, value]) => [name, String(value)] as const);
  return {
    global: global.join(", "),
    local: local.join(", "),
    tile: tile.join(", "),
    warp: warp.join(", "),
    args: Object.fromEntries(texts),
  };
}

/** The launch with the compiler's suggestion in each empty field, so that it can run. */
export function runnable(form: LaunchForm, kernel: Kernel): Launch {
  const given = toLaunch(form, kernel);
  const suggestion = kernel.signature?.suggestion;
  const range = given.global?.length ? given : suggestion;
  return { ...range, args: { ...suggestion?.args, ...given.args } };
}
