// The buffers that kernels were given, as the run left them: as numbers, or as a picture.

import { useSignal } from "@preact/signals";
import type { BufferContents } from "milliner/run";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Empty, Field, Select, Toggle } from "../components/controls";
import { buffers } from "../state/run";
import { decode, type Elements, paint } from "./elements";
import { counted } from "./format";

const [ROWS, COLUMNS] = [32, 8];
/** Browsers refuse larger canvases. */
const MAX_SIDE = 16384;

export function BuffersPanel() {
  const chosen = useSignal(Infinity);
  const index = Math.min(chosen.value, buffers.value.length - 1);
  const current = buffers.value[index];
  if (!current) return <Empty>After a run, the buffers that its kernels were given can be inspected here.</Empty>;
  const choose = (position: string) => {
    chosen.value = Number(position);
  };
  return (
    <Inspector key={`${index} ${current.shape}`} buffer={current}>
      <Select
        label="Buffer"
        value={String(index)}
        options={buffers.value.map(({ name }, position) => [String(position), name])}
        onChange={choose}
      />
    </Inspector>
  );
}

function Inspector({ buffer, children }: { buffer: BufferContents; children: preact.ComponentChildren }) {
  const elements = useMemo(() => decode(buffer), [buffer]);
  const [rows = 1, ...rowShape] = buffer.shape;
  const rowLength = rowShape.reduce((product, axis) => product * axis, 1);
  const width = useSignal(rowShape.length > 0 ? String(rowLength) : "");
  const from = useSignal("");
  const asPicture = useSignal(rowLength > COLUMNS);
  const set =
    <T,>(target: { value: T }) =>
    (value: T) => {
      target.value = value;
    };
  return (
    <div class="buffers">
      <div class="side">
        {children}
        <small>
          {buffer.element}[{buffer.shape.join(" × ")}]
          {elements.length < rows * rowLength && `, the first ${counted(elements.length, "element")}`}
        </small>
        <Toggle label="Picture" checked={asPicture.value} onChange={set(asPicture)} />
        {asPicture.value ? (
          <Field label="Width" value={width.value} onInput={set(width)} />
        ) : (
          <Field label="From index" value={from.value} placeholder="0" onInput={set(from)} />
        )}
      </div>
      {asPicture.value ? (
        <Picture buffer={buffer} elements={elements} width={whole(width.value)} />
      ) : (
        <Numbers elements={elements} from={whole(from.value)} />
      )}
    </div>
  );
}

const whole = (text: string) => Math.max(0, Number.parseInt(text, 10) || 0);

function Numbers({ elements, from }: { elements: Elements; from: number }) {
  const indices = (start: number, count: number, step: number) =>
    Array.from({ length: count }, (_, index) => start + index * step).filter((index) => index < elements.length);
  return (
    <div class="contents">
      <table class="numbers" aria-label="Elements">
        <tbody>
          {indices(from, ROWS, COLUMNS).map((start) => (
            <tr key={start}>
              <th>{start}</th>
              {indices(start, COLUMNS, 1).map((index) => (
                <td key={index}>{elements.text(index)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Picture({ buffer, elements, width }: { buffer: BufferContents; elements: Elements; width: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const height = Math.ceil(elements.length / width);
  const fits = height > 0 && Math.max(width, height) <= MAX_SIDE;
  useLayoutEffect(() => {
    if (fits) canvas.current?.getContext("2d")?.putImageData(paint(elements, buffer.element, width), 0, 0);
  }, [elements, width]);
  if (!fits) return <Empty>Give a width, in elements, that keeps each side within {MAX_SIDE} pixels.</Empty>;
  return (
    <div class="contents picture">
      <canvas ref={canvas} width={width} height={height} aria-label={`${buffer.name} as a picture`} />
    </div>
  );
}
