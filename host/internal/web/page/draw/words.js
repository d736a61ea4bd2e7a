// Puts answers into words.

export const NOTHING = "–";

const NOTE_NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];

/** @param {number} pitch */
export const noteName = (pitch) => NOTE_NAMES[pitch % 12];

/** @param {number} pitch */
export const pitchName = (pitch) => noteName(pitch) + (Math.floor(pitch / 12) - 1);

/** Never rounds a doubt away. @param {number} probability */
export const percent = (probability) => `${Math.round(100 * (probability < 1 ? Math.min(probability, 0.99) : 1))}%`;

/** Keeps about three digits. @param {number} value */
export function brief(value) {
  const size = Math.abs(value);
  const decimals = size >= 100 || Number.isInteger(value) ? 0 : size >= 10 ? 1 : 2;
  return value
    .toFixed(decimals)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
}

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Output} output */
export const titleOf = (output) => output.title || output.id;

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Returns a label as people read it.
 * @param {Output} output
 * @param {string} label
 */
export function nameOf(output, label) {
  return (
    output.names?.[output.labels?.indexOf(label) ?? -1] ??
    (output.hint?.show === "pitches" && /^\d+$/.test(label) ? pitchName(Number(label)) : label)
  );
}

/** @param {Output} output @param {Prediction | undefined} prediction */
export function answerOf(output, prediction) {
  if (!prediction || prediction.abstain) return NOTHING;
  if (prediction.display) return prediction.display;
  if (output.kind === "number")
    return `${brief(prediction.value ?? 0)} ${output.unit ?? ""}`.trim().replace(/ %$/, "%");
  if (output.kind === "vector") return `${output.size} values`;
  if (output.kind === "point") return `${brief(prediction.x ?? 0)}, ${brief(prediction.y ?? 0)}`;
  return nameOf(output, prediction.label ?? "");
}

/** Returns the probability of the answer itself, as words. @param {Prediction | undefined} prediction */
export const percentOf = (prediction) =>
  prediction?.probabilities ? percent(probabilityOf(prediction, prediction.label ?? "")) : "";

/** @param {Prediction | undefined} prediction @param {string} label */
export function probabilityOf(prediction, label) {
  if (!prediction?.probabilities) return prediction?.label === label ? 1 : 0;
  return Object.hasOwn(prediction.probabilities, label) ? prediction.probabilities[label] : 0;
}

/** Returns the labels with their probabilities, most probable first. @param {Prediction | undefined} prediction */
export const ranked = (prediction) => Object.entries(prediction?.probabilities ?? {}).sort((a, b) => b[1] - a[1]);
