// A buffer's bytes as numbers, and as pixels.

import type { BufferContents } from "milliner/run";

export interface Elements {
  length: number;
  number(index: number): number;
  text(index: number): string;
}

type Reader = [size: number, read: (view: DataView, offset: number) => number | bigint];

const scratch = new DataView(new ArrayBuffer(4));

const READERS: Record<BufferContents["element"], Reader> = {
  boolean: [1, (view, offset) => view.getUint8(offset)],
  byte: [1, (view, offset) => view.getInt8(offset)],
  short: [2, (view, offset) => view.getInt16(offset, true)],
  char: [2, (view, offset) => view.getUint16(offset, true)],
  int: [4, (view, offset) => view.getInt32(offset, true)],
  long: [8, (view, offset) => view.getBigInt64(offset, true)],
  float: [4, (view, offset) => view.getFloat32(offset, true)],
  double: [8, (view, offset) => view.getFloat64(offset, true)],
  f16: [2, (view, offset) => fromHalf(view.getUint16(offset, true))],
  bf16: [2, (view, offset) => fromFloatBits(view.getUint16(offset, true) << 16)],
};

/** From dark to light, evenly in lightness. */
const RAMP = [
  [8, 6, 28],
  [62, 24, 120],
  [150, 44, 128],
  [232, 86, 98],
  [253, 166, 110],
  [252, 248, 196],
] as const;

const SHADES = Array.from({ length: 1024 }, (_, index) => shade(index / 1023));

export function decode({ element, base64 }: BufferContents): Elements {
  const binary = atob(base64);
  const view = new DataView(new ArrayBuffer(binary.length));
  for (let index = 0; index < binary.length; index++) view.setUint8(index, binary.charCodeAt(index));
  const [size, read] = READERS[element];
  const value = (index: number) => read(view, index * size);
  return {
    length: Math.floor(binary.length / size),
    number: (index) => Number(value(index)),
    text: (index) => (/float|f16/.test(element) ? shortestFloat(Number(value(index))) : String(value(index))),
  };
}

/** Opaque `0xAARRGGBB` ints are colours. Anything else is shaded from its least finite value to its greatest. */
export function paint(elements: Elements, element: BufferContents["element"], width: number): ImageData {
  const image = new ImageData(width, Math.ceil(elements.length / width));
  const pixels = new DataView(image.data.buffer);
  let [least, greatest, isPacked] = [Infinity, -Infinity, element === "int"];
  for (let index = 0; index < elements.length; index++) {
    const value = elements.number(index);
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    isPacked &&= value >>> 24 === 0xff;
  }
  const scale = (SHADES.length - 1) / (greatest - least || 1);
  for (let index = 0; index < elements.length; index++) {
    const value = elements.number(index);
    const colour = isPacked ? value : SHADES[Math.round((value - least) * scale)];
    if (colour !== undefined) pixels.setUint32(4 * index, (colour << 8) | 0xff);
  }
  return image;
}

/** As `0xRRGGBB`. */
function shade(fraction: number): number {
  const position = fraction * (RAMP.length - 1);
  const low = RAMP[Math.floor(position)] ?? RAMP[0];
  const high = RAMP[Math.ceil(position)] ?? low;
  const mixed = (channel: 0 | 1 | 2) => Math.round(low[channel] + (high[channel] - low[channel]) * (position % 1));
  return (mixed(0) << 16) | (mixed(1) << 8) | mixed(2);
}

/** The fewest digits that read back as the same float. */
function shortestFloat(value: number): string {
  if (Object.is(value, -0)) return "-0";
  const candidates = Array.from({ length: 9 }, (_, digits) => Number(value.toPrecision(digits + 1)));
  return String(candidates.find((candidate) => Math.fround(candidate) === value) ?? value);
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits & 0x8000 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

function fromFloatBits(bits: number): number {
  scratch.setInt32(0, bits);
  return scratch.getFloat32(0);
}
