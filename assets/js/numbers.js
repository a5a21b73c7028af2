// Numbers as the server packs them, and as people read them.

const ARRAYS = { f8: Float64Array, f4: Float32Array, u1: Uint8Array, u4: Uint32Array };
const MISSING = 65535;

function toArray({ packed, bytes, low, step }) {
  const raw = Uint8Array.fromBase64?.(bytes) ?? Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0));
  const values = new ARRAYS[packed](raw.buffer);
  if (step === undefined) return values;
  // Differences between whole steps: all the low bytes, then all the high ones.
  const scaled = new Float64Array(values.length / 2);
  for (let i = 0, steps = 0; i < scaled.length; i++) {
    steps = (steps + values[i] + 256 * values[scaled.length + i]) & MISSING;
    scaled[i] = steps === MISSING ? NaN : low + step * steps;
  }
  return scaled;
}

/** Replaces every packed array in a reply, in place. */
export function unpack(value) {
  if (value === null || typeof value !== "object") return value;
  if (value.packed) return toArray(value);
  for (const key in value) value[key] = unpack(value[key]);
  return value;
}

/** The same text as `number` in lsq_ui/text.py, so that a readout does not change on release. */
export function show(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  if (value === 0) return "0";
  const [lead, exponent] = value.toExponential(digits - 1).split("e");
  const power = Number(exponent);
  const isPlain = power > -5 && power < Math.max(digits, 7);
  return (isPlain ? value.toFixed(Math.max(digits - 1 - power, 0)) : `${lead}e${power}`).replaceAll("-", "−");
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Drops digits finer than about `precision`, which a hand cannot mean. */
export function tidy(value, precision) {
  const step = 10 ** Math.floor(Math.log10(precision));
  return Number((Math.round(value / step) * step).toPrecision(15));
}
