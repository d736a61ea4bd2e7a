// A chord on a grand staff. A step is a line or a space, counted in letters from C0; a space is 10 units high.
import { fill, set, svg } from "tutti/draw/dom.js";
import { noteName } from "tutti/draw/words.js";

const LETTERS = "CDEFGAB";
const MIDDLE_C = 28;
const STEP = 5;
/** @typedef {{ top: number, bottom: number, y: number }} Staff its outer lines' steps, and where the top one is */
/** @type {Staff} */
const TREBLE = { top: 38, bottom: 30, y: 0 };
/** @type {Staff} */
const BASS = { top: 26, bottom: 18, y: 80 };

const [LEAST_WIDTH, CLEF_END, LEAST_NOTE_X] = [104, 36, 72];
const [HEAD, LEDGER] = [14.5, 23];
/** Accidentals share a column if they are a seventh or more apart. */
const CLEARANCE = 6 * STEP;

const BRACE = "M-3 0C-15 16-1 44-10 60-1 76-15 104-3 120-10 104 3 76-10 60 3 44-10 16-3 0z";
/** The clefs are drawn about the lines that they name. */
const G_CLEF = `M15.5 6.5C10 3 11.5-6.5 19.5-6.5 29-6.5 30 10 17.5 10 6 10 2.5-2 9-10.5 14-17 23-22 23-33
  23-38 22-41 20.5-43 15.5-40 14.5-32 16-24L21.5 17C22.5 26 13 27.5 11.5 21`.replace(/\s+/g, " ");
const F_CLEF =
  "M6 0C6-7 11-10 16-10 23-10 27-5 27 1 27 12 16 20 6 25 15 18 22 11 22 1 22-5 20-8.5 15.5-8.5 11-8.5 8-6 7.5-2z";
const WHOLE_NOTE = `M-8 0a8 5 0 0 0 16 0a8 5 0 0 0-16 0zM-2.3-3.5a4.2 3 57 0 1 4.6 7a4.2 3 57 0 1-4.6-7z`;
const flat = (/** @type {number} */ x) =>
  `M${x}-17.5h1.2v14.3c3-3.3 7.4-2.3 7 1.4c-.3 3.3-4.7 5.8-8.2 8.3z` +
  `m1.2 16v5.4c2.6-2.2 4.2-4 4.2-5.7c0-2.2-2.7-1.7-4.2.3z`;
/** Each accidental's name, width and outline, which ends at x = 0, by how many semitones it raises a note. */
const ACCIDENTALS = new Map([
  [-2, { name: "𝄫", width: 16, d: flat(-16) + flat(-8) }],
  [-1, { name: "♭", width: 8, d: flat(-8) }],
  [0, { name: "♮", width: 7, d: "M-7-13h1.1v19H-7zM-1.1-6H0v19h-1.1zM-7-4.5l7-1.8v3l-7 1.8zM-7 3.3l7-1.8v3l-7 1.8z" }],
  [
    1,
    {
      name: "♯",
      width: 9,
      d: "M-7-12.5h1.1v26H-7zM-3.1-13.5H-2v26h-1.1zM-9-4.5l9-2.6v3l-9 2.6zM-9 4.1l9-2.6v3l-9 2.6z",
    },
  ],
  [2, { name: "𝄪", width: 10, d: "M-10-5h3.4L-5-1l1.6-4H0v3.4L-4 0l4 1.6V5h-3.4L-5 1l-1.6 4H-10V1.6L-6 0l-4-1.6z" }],
]);

/** @param {Staff} staff @param {number} step */
const heightOf = (staff, step) => staff.y + STEP * (staff.top - step);

/** @param {number} pitch @param {string} name such as F# or B♭ */
function noteOf(pitch, name) {
  const sharps = name.replace(/[^#♯]/g, "").length - name.replace(/[^b♭]/g, "").length;
  const octave = Math.floor((pitch - sharps) / 12) - 1; // it goes by the letter: the B below middle C is Cb4
  const step = 7 * octave + LETTERS.indexOf(name[0]);
  const staff = step >= MIDDLE_C ? TREBLE : BASS;
  const written = name[0] + (sharps ? ACCIDENTALS.get(sharps)?.name : "") + octave;
  return { pitch, written, sharps, step, staff, y: heightOf(staff, step), column: 0 };
}

/** @typedef {ReturnType<typeof noteOf>} StaffNote */

/** Moves the upper note of each second to the right. @param {StaffNote[]} notes from the lowest */
function displaceSeconds(notes) {
  notes.forEach((note, i) => {
    const touching = notes.slice(0, i).filter(({ y }) => Math.abs(y - note.y) <= STEP);
    while (touching.some(({ column }) => column === note.column)) note.column++;
  });
}

/**
 * Sets accidentals leftwards from x = 0: the highest first, then the lowest, and so on inwards, each as near to the
 * notes as it can go. A natural is written only where the same letter is also altered.
 * @param {StaffNote[]} notes from the lowest
 */
function placeAccidentals(notes) {
  const waiting = notes.filter((note) => notes.some(({ step, sharps }) => sharps && (step - note.step) % 7 === 0));
  /** @type {{ note: StaffNote, d: string, x: number, left: number }[]} */
  const placed = [];
  while (waiting.length > 0) {
    const [note] = waiting.splice(placed.length % 2 ? 0 : -1, 1);
    const { d = "", width = 0 } = ACCIDENTALS.get(note.sharps) ?? {};
    const near = placed.filter((other) => Math.abs(other.note.y - note.y) < CLEARANCE);
    const places = [0, ...near.map(({ left }) => left - 2)];
    const x = Math.max(...places.filter((x) => near.every((other) => x < other.left || x - width > other.x)));
    placed.push({ note, d, x, left: x - width });
  }
  return placed;
}

/** Returns the ledger lines that lead to a note. @param {StaffNote} note @param {number} x */
function ledgerLines({ staff, step }, x) {
  const steps = [];
  for (let line = staff.top + 2; line <= step; line += 2) steps.push(line);
  for (let line = staff.bottom - 2; line >= step; line -= 2) steps.push(line);
  return steps.map((line) => `M${x - LEDGER / 2} ${heightOf(staff, line)}h${LEDGER}`).join("");
}

/** @param {string} kind @param {string} d @param {number} x @param {number} y */
const glyph = (kind, d, x, y) => svg("path", { class: kind, d, transform: `translate(${x} ${y})` });

function clefs() {
  const [g, f] = [heightOf(TREBLE, 32), heightOf(BASS, 24)];
  const dot = (/** @type {number[]} */ [cx, cy, r]) => svg("circle", { cx, cy, r });
  return svg(
    "g",
    "clefs",
    svg("path", { d: BRACE }),
    ...[-0.6, 0, 0.6].map((nib) => glyph("pen", G_CLEF, nib, g + nib)), // side by side, as a broad nib draws
    glyph("", F_CLEF, 0, f),
    ...[
      [14.2, g + 20, 3.4],
      [9.4, f, 3.6],
      [31, f - STEP, 1.9],
      [31, f + STEP, 1.9],
    ].map(dot),
  );
}

export function grandStaff() {
  const [lines, marks] = [svg("path", "lines"), svg("g", "notes")];
  const element = svg("svg", { class: "staff", role: "img" }, lines, clefs(), marks);
  return {
    element,
    /**
     * @param {number[]} chord pitches
     * @param {number[]} others that sound with it, and may repeat it
     * @param {string[]} [spelling] a name for each pitch class
     */
    draw(chord, others, spelling) {
      const notes = [...new Set([...chord, ...others])]
        .map((pitch) => noteOf(pitch, spelling?.[pitch % 12] ?? noteName(pitch)))
        .sort((a, b) => a.step - b.step || a.pitch - b.pitch);
      displaceSeconds(notes);
      const accidentals = placeAccidentals(notes);
      const gap = LEDGER / 2 + 1;
      const x = Math.max(LEAST_NOTE_X, ...accidentals.map(({ left }) => CLEF_END - left + gap));
      const across = (/** @type {StaffNote} */ note) => x + HEAD * note.column;
      const kind = (/** @type {StaffNote} */ { pitch }) => (chord.includes(pitch) ? "" : " foreign");
      // The picture grows to hold notes far from the staves.
      const width = Math.max(LEAST_WIDTH, ...notes.map((note) => across(note) + HEAD));
      const top = Math.min(-28, ...notes.map(({ y }) => y - 18));
      const bottom = Math.max(148, ...notes.map(({ y }) => y + 14));
      const rules = [TREBLE, BASS].flatMap(({ y }) => [0, 2, 4, 6, 8].map((step) => `M0 ${y + STEP * step}H${width}`));
      set(lines, { d: `${rules.join("")}M0 0V${heightOf(BASS, BASS.bottom)}` });
      set(element, {
        viewBox: `-11 ${top} ${width + 11} ${bottom - top}`,
        "aria-label": `Staff: ${notes.map(({ written }) => written).join(" ") || "empty"}`,
      });
      fill(
        marks,
        svg("path", { class: "ledger", d: notes.map((note) => ledgerLines(note, across(note))).join("") }),
        ...notes.map((note) => glyph(`head${kind(note)}`, WHOLE_NOTE, across(note), note.y)),
        ...accidentals.map((each) => glyph(`accidental${kind(each.note)}`, each.d, x - gap + each.x, each.note.y)),
      );
    },
  };
}
