// How long a kernel of 200 lines takes to become CUDA, in Node and from a keystroke in the page: `cargo xtask bench-web`.

import { expect } from "@playwright/test";
import { compile, init } from "milliner";
import { example, test } from "../../tests/web/support";

const [WARM_UP, MEASURED] = [20, 60];

/** Eleven lines of loops, branches, loads and arithmetic. */
const block = (index: number) => `
        float x${index} = a.array((i + ${index}) % n);
        float y${index} = b.array(i) * ${index}.5f;
        for (int k = 0; k < ${index + 2}; k++) {
            y${index} += x${index} * a.array((i + k) % n);
        }
        if (x${index} > y${index}) {
            total += (float) Math.sqrt(x${index} - y${index});
        } else {
            total -= Math.max(x${index}, 0.25f) * y${index};
        }
        total *= 0.5f;`;

/** A program whose kernel has about this many lines. */
function program(lines: number): string {
  const blocks = Array.from({ length: Math.round(lines / 11) }, (_, index) => block(index));
  const body = `int i = GIX();
        float total = 1f;
        int n = a.length();${blocks.join("")}
        sum.array(i, total);
    }`;
  return example("VectorAdd.java").replace(/int i = GIX\(\);.*?\n {4}}/s, body);
}

function report(what: string, times: number[]) {
  const sorted = times.slice(WARM_UP).sort((one, other) => one - other);
  const at = (fraction: number) => sorted[Math.floor(fraction * sorted.length)]?.toFixed(2);
  console.log(`${what}: least ${at(0)} ms, median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`);
}

test("compile", async () => {
  await init();
  for (const lines of [200, 2000]) {
    const source = program(lines);
    expect(compile(source).diagnostics).toEqual([]);
    const times = Array.from({ length: WARM_UP + MEASURED }, () => {
      const start = performance.now();
      compile(source);
      return performance.now() - start;
    });
    report(`compile, ${lines} lines`, times);
  }
});

test("keystroke to output", async ({ playground, page }) => {
  await playground.open("Long.java", program(200));
  await playground.line("cuda", "total = 1").waitFor();
  await playground.typeIn("float total = 1f", "", 2);
  const times: number[] = [];
  for (let stroke = 0; stroke < WARM_UP + MEASURED; stroke++) {
    const timer = await playground.editor("cuda").evaluateHandle((output) => ({
      elapsed: new Promise<number>((resolve) => {
        const watch = ({ timeStamp }: Event) => {
          const observer = new MutationObserver(() => {
            observer.disconnect();
            resolve(performance.now() - timeStamp);
          });
          observer.observe(output, { characterData: true, childList: true, subtree: true });
        };
        document.addEventListener("keydown", watch, { once: true, capture: true });
      }),
    }));
    await page.keyboard.press(stroke % 2 === 0 ? "7" : "Backspace");
    times.push(await timer.evaluate(({ elapsed }) => elapsed));
    // A quick typist's pace.
    await page.waitForTimeout(80);
  }
  report("keystroke to output, 200 lines", times);
});
