// Numbers as the server packs them, and as people read them.

/**
 * An array from `pack` in lsq_ui/views/figures/description.py. With a `step`, it holds whole steps from `low`.
 * @typedef {{ packed: keyof typeof ARRAYS, bytes: string, low?: number, step?: number }} Packed
 */

const ARRAYS = { f8: Float64Array, f4: Float32Array, u1: Uint8Array, u4: Uint32Array };
const MISSING = 0xffff; // the count of steps that stands for NaN
const MOST_DECIMALS = 100; // that JavaScript will write
const SURE_DIGITS = 15; // that survive arithmetic in double precision

/** @param {string} text */
function fromBase64(text) {
  // Newer browsers have a much faster way.
  const native = /** @type {{ fromBase64?(text: string): Uint8Array<ArrayBuffer> }} */ (Uint8Array);
  return native.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/** @param {Packed} array */
function toArray({ packed, bytes, low = 0, step }) {
  const values = new ARRAYS[packed](fromBase64(bytes).buffer);
  if (step === undefined) return values;
  // Differences between whole steps: all the low bytes, then all the high ones.
  const scaled = new Float64Array(values.length / 2);
  let steps = 0;
  for (let i = 0; i < scaled.length; i++) {
    steps = (steps + values[i] + 256 * values[scaled.length + i]) & 0xffff;
    scaled[i] = steps === MISSING ? NaN : low + step * steps;
  }
  return scaled;
}

/**
 * Replaces every packed array in a reply, in place.
 * @template T The reply's type, which describes its arrays as they are once unpacked.
 * @param {T} reply
 */
export function unpack(reply) {
  const parts = /** @type {Record<string, unknown>} */ (reply);
  for (const key in parts) {
    const part = parts[key];
    if (part === null || typeof part !== "object" || ArrayBuffer.isView(part)) continue;
    parts[key] = "packed" in part ? toArray(/** @type {Packed} */ (part)) : unpack(part);
  }
  return reply;
}

/**
 * JavaScript rounds an exact tie, such as 10.125, away from zero. Python rounds it to the even digit.
 * @param {(decimals: number) => string} write
 * @param {number} decimals
 */
function withTiesToEven(write, decimals) {
  const [exact, exponent] = write(MOST_DECIMALS).split("e");
  const end = exact.indexOf(".") + 1 + decimals;
  const kept = exact.slice(0, end).replace(/\.$/, "");
  const roundsDown = /^50*$/.test(exact.slice(end)) && /[02468]$/.test(kept);
  if (!roundsDown) return write(decimals);
  return exponent ? `${kept}e${exponent}` : kept;
}

/**
 * The same text as Python's `number`, so that a readout does not change on release.
 * @param {number} value
 */
export function show(value, digits = 4) {
  if (Math.abs(value) === Infinity) return value > 0 ? "∞" : "−∞";
  if (!Number.isFinite(value)) return "–";
  if (value === 0) return "0";
  const [lead, exponent] = withTiesToEven((decimals) => value.toExponential(decimals), digits - 1).split("e");
  const power = Number(exponent);
  const isPlain = power > -5 && power < Math.max(digits, 7);
  const text = isPlain
    ? withTiesToEven((decimals) => value.toFixed(decimals), Math.max(digits - 1 - power, 0))
    : `${lead}e${power}`;
  return text.replaceAll("-", "−");
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Drops digits finer than about `precision`, which a hand cannot mean.
 * @param {number} value
 * @param {number} precision
 */
export function tidy(value, precision) {
  const step = 10 ** Math.floor(Math.log10(precision));
  return Number((Math.round(value / step) * step).toPrecision(SURE_DIGITS));
}
