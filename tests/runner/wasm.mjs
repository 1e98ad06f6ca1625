// @ts-check
// Runs the WebAssembly build of the golden suite or the benchmarks: `node wasm.mjs runner.wasm`.

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";

const host = {
  /** @type {(start: number, length: number) => void} */
  write: (start, length) => writeFileSync(1, new Uint8Array(memory.buffer, start, length)),
  /** @type {() => number} */
  seconds: () => process.uptime(),
  /** @type {(status: number) => never} */
  exit: (status) => process.exit(status),
};

const compiled = new WebAssembly.Module(readFileSync(process.argv[2]));
const { exports } = new WebAssembly.Instance(compiled, { host });
const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
/** @type {() => void} */ (exports.start)();
