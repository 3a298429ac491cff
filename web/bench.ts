// Times the built engine beside the npm package swipl-wasm, under Node, on the programs of benches/. In this folder:
//
//     ./build && npm install --no-save swipl-wasm && npx esbuild bench.ts | node --input-type=module
//
// Each figure is the CPU time of loading a program and running its main/0 once, in a machine that has been started.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { Engine, initSync } from "./generated/hopple.js";

interface Peer {
  FS: { writeFile(name: string, bytes: Uint8Array): void };
  prolog: { query(text: string): { once(): unknown } };
}

const startPeer = createRequire(import.meta.url)("swipl-wasm") as (options: object) => Promise<Peer>;
const GOAL = "consult('/bench.pl'), main";

function cpuSeconds(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function runHopple(program: Uint8Array): [number, string] {
  const engine = new Engine();
  engine.writeFile("/bench.pl", program);
  engine.start(GOAL);
  const seconds = cpuSeconds(() => {
    while (engine.resume(20_000).includes('"busy"'));
  });
  const output = engine.takeOutput();
  engine.free();
  return [seconds, output];
}

async function runPeer(program: Uint8Array): Promise<[number, string]> {
  let output = "";
  const peer = await startPeer({ arguments: ["-q"], print: (line: string) => (output += `${line}\n`) });
  peer.FS.writeFile("/bench.pl", program);
  return [cpuSeconds(() => peer.prolog.query(GOAL).once()), output];
}

const zipped = readdirSync("dist").reduce((sum, name) => sum + gzipSync(readFileSync(`dist/${name}`)).length, 0);
console.log(`The page is ${(zipped / 1e6).toFixed(2)} MB, gzipped.`);
initSync({ module: readFileSync("dist/hopple.wasm") });
for (const folder of ["prolog", "clpfd"]) {
  const ratios: number[] = [];
  for (const name of readdirSync(`../benches/${folder}`).filter((file) => file.endsWith(".pl"))) {
    const program = readFileSync(`../benches/${folder}/${name}`);
    const [[own, output], [peer, peerOutput]] = [runHopple(program), await runPeer(program)];
    const isSame = output === peerOutput && output !== "";
    if (isSame) ratios.push(peer / own);
    console.log(`${name.padEnd(20)} ${own.toFixed(2)} s, swipl-wasm ${peer.toFixed(2)} s${isSame ? "" : ", left out: the outputs differ"}`);
  }
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  console.log(`${folder}: ${mean.toFixed(1)} times as fast, the geometric mean of ${ratios.length}`);
}
