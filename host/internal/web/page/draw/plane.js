// A point in a plane, with its trail and a target to aim for.
import { button, explained } from "tutti/draw/controls.js";
import { fill, html, set, svg, write } from "tutti/draw/dom.js";
import { clamp, scaleOf, sourcesOf } from "tutti/draw/outputs.js";
import { countUntil, timeOf } from "tutti/draw/timeline.js";
import { NOTHING, brief, titleOf } from "tutti/draw/words.js";

const SIZE = 200;
const TRAIL_SECONDS = 20;
const TRAIL_POINTS = 60;
const MOST_DOTS = 1000;
/** The target's radius, and the step by which an arrow key moves it. */
const REACH = 16;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Returns the outputs that form the axes; a point is both. @param {Source} source */
export function axesOf(source) {
  const find = (/** @type {string | undefined} */ id) =>
    sourcesOf(source.plugin).find((other) => other.id === id) ?? source;
  return source.kind === "point" ? [source, source] : [find(source.hint?.x), find(source.hint?.y)];
}

/** @param {Source} source @param {SetOption} [setOption] @returns {Widget} */
export function plane(source, setOption) {
  const axes = axesOf(source);
  const [trail, dot] = [svg("g", "trail"), svg("circle", { class: "dot", r: 6 })];
  const names = source.kind === "point" ? [["x"], ["y"]] : axes.map(explained);
  const values = names.map(() => html("dd"));
  const readings = html("dl", "readings", ...names.flatMap((name, i) => [html("dt", {}, ...name), values[i]]));
  const figure = svg(
    "svg",
    { class: "plane", role: "img", viewBox: `0 0 ${SIZE} ${SIZE}`, "aria-label": titleOf(source) },
    ...backdrop(source),
    trail,
    dot,
  );
  const ring = svg("circle", { class: "target", r: REACH });
  figure.append(ring);
  let scales = axes.map((axis) => scaleOf(axis));
  const place = (/** @type {number[]} */ point) => [SIZE * scales[0](point[0]), SIZE * (1 - scales[1](point[1]))];
  const { target, option } = source.hint ?? {};
  const aim = (/** @type {number[] | undefined} */ at) => {
    const shares = at ? [at[0] / SIZE, 1 - at[1] / SIZE] : [];
    const point = shares.map((share, i) => scales[i].min + clamp(share, 0, 1) * (scales[i].max - scales[i].min));
    setOption?.(option ?? "", point.map((value) => Number(value.toFixed(2))).join(","));
  };
  const control = option && setOption ? targetControl(figure, target && place(target), aim) : undefined;
  return {
    element: html("div", "planar", figure, html("div", {}, readings, control)),
    shows: axes,
    draw(_, moment) {
      const points = pointsOf(axes, moment);
      const [x, y] = [moment.now(axes[0]), moment.now(axes[1])];
      const here = [x?.x ?? x?.value, y?.y ?? y?.value];
      scales = axes.map((axis, i) => scaleOf(axis, [...points.map((point) => point[i]), here[i] ?? 0]));
      const at = here[0] === undefined || here[1] === undefined ? undefined : place([here[0], here[1]]);
      set(dot, { cx: at?.[0], cy: at?.[1], visibility: at ? undefined : "hidden" });
      fill(trail, ...(moment.kind === "collection" ? scatter : fading)(points.map(place)));
      here.forEach((value, i) => write(values[i], value === undefined ? NOTHING : brief(value)));
      const goal = target && place(target);
      set(ring, { cx: goal?.[0], cy: goal?.[1], visibility: goal ? undefined : "hidden" });
      ring.classList.toggle("hit", Boolean(at && goal && Math.hypot(at[0] - goal[0], at[1] - goal[1]) <= REACH));
    },
  };
}

/** @param {Source} source */
function backdrop(source) {
  const corners = [
    [SIZE - 7, 18, "end"],
    [7, 18, "start"],
    [7, SIZE - 8, "start"],
    [SIZE - 7, SIZE - 8, "end"],
  ];
  return [
    svg("rect", { width: SIZE, height: SIZE, rx: 8 }),
    svg("path", { class: "axes", d: `M${SIZE / 2} 0V${SIZE}M0 ${SIZE / 2}H${SIZE}` }),
    ...(source.hint?.corners ?? []).map((word, i) =>
      svg("text", { x: corners[i][0], y: corners[i][1], "text-anchor": corners[i][2] }, word),
    ),
  ];
}

/**
 * Returns the points that led to a moment, evenly thinned.
 * @param {Source[]} axes
 * @param {Moment} moment
 */
function pointsOf(axes, moment) {
  const [xs, ys] = axes.map(moment.past);
  const since = moment.kind === "instant" ? (xs.at(-1)?.time ?? 0) - TRAIL_SECONDS : 0;
  const points = xs.flatMap((first, i) => {
    const second = moment.kind === "collection" ? ys[i] : ys[countUntil(ys, timeOf(first), timeOf) - 1];
    const [x, y] = [first.x ?? first.value, second?.y ?? second?.value];
    return x === undefined || y === undefined || timeOf(first) < since ? [] : [[x, y]];
  });
  const stride = Math.ceil(points.length / (moment.kind === "collection" ? MOST_DOTS : TRAIL_POINTS));
  return points.filter((_, i) => (points.length - 1 - i) % stride === 0);
}

/** @param {number[][]} points */
const fading = (points) =>
  points.slice(1).map((to, i) => svg("path", { d: `M${points[i]}L${to}`, opacity: 0.1 + (0.7 * i) / points.length }));

/** @param {number[][]} points */
const scatter = (points) =>
  points.map(([cx, cy]) =>
    svg("circle", { class: "scatter", cx, cy, r: 2.5, opacity: Math.min(0.6, 4 / Math.sqrt(points.length)) }),
  );

/**
 * Lets a tap or the arrow keys move the target, and returns the button that removes it, or else a prompt.
 * @param {SVGSVGElement} figure
 * @param {number[] | undefined} at where the target is in the figure
 * @param {(at: number[] | undefined) => void} aim
 */
function targetControl(figure, at, aim) {
  set(figure, {
    tabindex: 0,
    "aria-description": "The arrow keys move a target.",
    click: (/** @type {MouseEvent} */ event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(figure.getScreenCTM()?.inverse());
      aim([x, y]);
    },
    keydown: (/** @type {KeyboardEvent} */ event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      aim(step.map((sign, i) => (at?.[i] ?? SIZE / 2) + sign * REACH));
    },
  });
  return at ? button("Remove target", undefined, () => aim(undefined), "aim") : html("p", "aim", "Tap to set a target");
}
