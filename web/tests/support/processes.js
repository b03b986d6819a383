import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Starts a program that ends with the test `t`. */
export function start(t, program, args, options = {}) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"], ...options });
  const exit = once(child, "exit");
  t.after(() => (child.kill("SIGKILL"), exit));
  return child;
}

export async function firstLine(child) {
  for await (const line of createInterface(child.stdout)) {
    return line;
  }
  throw new Error(`${child.spawnfile} has said nothing`);
}

/** Real keys and a real pointer, through the X server. */
export function xdotool(words) {
  return execFileSync("xdotool", words.split(" "), { encoding: "utf8" });
}
