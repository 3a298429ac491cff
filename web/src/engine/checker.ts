// Checks the program in a worker of its own, so that neither a check nor a query waits for the other.

import { Connection } from "./connection.ts";
import type { Finding, Program, Topic } from "./protocol.ts";

/** A check runs the program's own term expansions, which may loop. */
const PATIENCE = 20_000;

let connection: Connection | undefined;
let topics: Promise<Topic[]> | undefined;

function connected(): Connection {
  return connection?.isAlive ? connection : (connection = new Connection());
}

export function check(program: Program): Promise<Finding[]> {
  return connected().call((service) => service.check(program), PATIENCE);
}

export function reference(): Promise<Topic[]> {
  return (topics ??= connected()
    .call((service) => service.reference())
    .catch(() => {
      topics = undefined;
      return [];
    }));
}
