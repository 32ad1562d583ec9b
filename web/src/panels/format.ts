// Numbers and names as the panels show them.

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  const [amount, unit] = milliseconds >= 1 ? [milliseconds, "ms"] : [milliseconds * 1000, "µs"];
  return `${Number(amount.toPrecision(3))} ${unit}`;
}

/** `package.Class#method` without its package and class. */
export function methodName(kernel: string): string {
  return kernel.slice(kernel.indexOf("#") + 1);
}
