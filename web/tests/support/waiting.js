import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Repeats a check until it no longer throws, so that no test depends on the machine's speed. */
export async function eventually(check, seconds = 60) {
  const deadline = Date.now() + 1000 * seconds;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(100);
    }
  }
}
