// A program and its query as the fragment of a link: `#v1:`, then JSON in zlib's format, in base64url.

import { asWork, type Work } from "./store.ts";

const PREFIX = "#v1:";
const LONGEST_FRAGMENT = 100_000;
const MOST_BYTES = 1_000_000;
const TOO_LARGE = "A link holds up to 100,000 characters, and up to 1 MB of program.";

export function isLink(fragment: string): boolean {
  return fragment.length > 1;
}

export async function toFragment({ name, program, query }: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ name, program, query })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (json.size > MOST_BYTES || fragment.length > LONGEST_FRAGMENT) {
    throw new Error(`This program is too large to share as a link. ${TOO_LARGE} Download it instead.`);
  }
  return fragment;
}

export async function fromFragment(fragment: string): Promise<Work> {
  if (/^#v\d+:/.test(fragment) && !fragment.startsWith(PREFIX)) {
    throw new Error("This link was made by a newer version of Hopple, which this page cannot read.");
  }
  let size = fragment.length > LONGEST_FRAGMENT ? Infinity : 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, out) => ((size += chunk.length) > MOST_BYTES ? out.error() : out.enqueue(chunk)),
  });
  try {
    const bytes = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]).stream();
    const work = asWork(await new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json());
    if (work) return work;
  } catch {
    // Whichever step has failed, the visitor can do the same about it.
  }
  throw new Error(
    size > MOST_BYTES ? `This link is too large to open. ${TOO_LARGE}` : "This link is damaged, or was cut short. Ask for it again.",
  );
}
