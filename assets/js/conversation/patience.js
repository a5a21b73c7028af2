// Long work, which has a route of its own so that it can report progress and be cancelled.

import { post, sleep } from "../dom.js";

const ASK_AGAIN_MS = 700;

/** @typedef {{ progress?: number | null, waiting?: boolean, busy?: boolean }} Progress */

/** @param {Response} response */
async function* lines(response) {
  if (!response.ok || !response.body) throw new Error("The server is not answering.");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (unfinished + part.value).split("\n");
    unfinished = whole.pop() ?? "";
    yield* whole.map((line) => JSON.parse(line));
  }
}

/**
 * The route's last line: what was asked for, or `{ refused }`.
 * @param {string} path
 * @param {object} question
 * @param {AbortSignal} [signal]
 * @param {(progress: Progress) => void} [report]
 */
export async function askPatiently(path, question, signal, report) {
  for (;;) {
    for await (const message of lines(await post(path, question, signal))) {
      if (!("progress" in message || message.busy)) return message;
      report?.(message);
    }
    await sleep(ASK_AGAIN_MS); // the queue was full
  }
}
