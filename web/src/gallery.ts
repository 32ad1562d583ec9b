// The gallery: the repository's examples, some with the launch that shows the optimiser at work.

import heat from "../../examples/Heat.java?raw";
import mandelbrot from "../../examples/Mandelbrot.java?raw";
import matMul from "../../examples/MatMul.java?raw";
import matMulTilesF16 from "../../examples/MatMulTilesF16.java?raw";
import reduction from "../../examples/Reduction.java?raw";
import tensorCores from "../../examples/TensorCores.java?raw";
import tileProduct from "../../examples/TileProduct.java?raw";
import vectorAdd from "../../examples/VectorAdd.java?raw";
import type { LaunchForm, PartialDraft } from "./state/draft";

interface Example {
  title: string;
  program: PartialDraft;
}

const square = "random:1024x1024";
const matrices = { a: square, b: square, c: "zeros:1024x1024" };
const product = { global: "1024, 1024", args: { ...matrices, n: "1024" } };
const tiles = { global: "1024, 1024", local: "64, 64", args: matrices };
const warps = { ...product, local: "128, 4", tile: "16, 16", warp: "true, false" };

const launched = (kernel: string, launch: Partial<LaunchForm>) => ({
  specialised: true,
  checked: true,
  launches: { [kernel]: launch },
});

export const gallery: [Example, ...Example[]] = [
  { title: "Vector add", program: { name: "VectorAdd.java", source: vectorAdd } },
  { title: "Mandelbrot", program: { name: "Mandelbrot.java", source: mandelbrot } },
  { title: "Heat stencil", program: { name: "Heat.java", source: heat } },
  { title: "Reduction", program: { name: "Reduction.java", source: reduction } },
  {
    title: "Matrix product",
    program: { name: "MatMul.java", source: matMul, ...launched("MatMul#multiply", product) },
  },
  {
    title: "Tiled F16 product",
    program: { name: "MatMulTilesF16.java", source: matMulTilesF16 },
  },
  {
    title: "Tile API product",
    program: { name: "TileProduct.java", source: tileProduct, ...launched("TileProduct#multiply", tiles) },
  },
  {
    title: "Tensor cores",
    program: { name: "TensorCores.java", source: tensorCores, ...launched("TensorCores#multiply", warps) },
  },
];
