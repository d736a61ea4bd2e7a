// The shapes that the server sends (see docs/web.md), and those that the page's modules share.

interface Info {
  tutti: string;
  plugins: PluginInfo[];
  /** Changes with the plugins, their models and their options. */
  setup?: string;
  tunes?: string[];
  extensions?: string[];
}

interface PluginInfo {
  name: string;
  title: string;
  version: string;
  media: string[];
  outputs: Output[];
  options?: PluginOption[];
}

interface PluginOption {
  name: string;
  help: string;
  value: string;
  default?: string;
  choices?: string[];
  suggestions?: string[];
}

/** Asks for a new value of one of a plugin's options. */
type SetOption = (option: string, value: string) => void;

interface Change {
  plugin: string;
  option: string;
  value: string;
}

interface Output {
  id: string;
  title: string;
  kind: "class" | "number" | "point" | "text" | "vector";
  size?: number;
  scope?: "timeline" | "summary";
  labels?: string[];
  names?: string[];
  min?: number;
  max?: number;
  unit?: string;
  hint?: Hint;
  help?: string;
}

interface Hint {
  show: string;
  tuning?: number[];
  places?: { latitude: number; longitude: number }[];
  x?: string;
  y?: string;
  corners?: string[];
  target?: number[];
  option?: string;
  key?: string;
}

interface Prediction {
  plugin: string;
  output: string;
  time?: number;
  end?: number;
  label?: string;
  display?: string;
  probabilities?: Record<string, number>;
  value?: number;
  x?: number;
  y?: number;
  pitches?: number[];
  frets?: number[];
  evidence?: { text: string; weight: number }[];
  remark?: string;
  abstain?: string;
  /** Of a live headline: its other names, and a name for each pitch class. */
  others?: string[];
  spelling?: string[];
}

interface Result {
  file: string;
  id?: string;
  warnings: string[];
  error?: string;
  summary: Prediction[];
}

interface Drawing {
  duration: number;
  notes: [start: number, end: number, pitch: number, velocity: number][];
  pedal: [time: number, value: number][];
  timeline: Prediction[];
  thinned: boolean;
  chart?: Chart;
}

interface Chart {
  title: string;
  facts?: string[];
  remarks?: string[];
  tuning?: number[];
  diagrams?: { chord: string; frets: number[] }[];
  sections?: ChartSection[];
  files?: ChartFile[];
  options?: { name: string; help: string; default?: string; choices?: string[] }[];
  abstain?: string;
}

interface ChartSection {
  name?: string;
  bars: ChartBar[];
}

interface ChartBar {
  number?: number;
  metre?: string;
  cells: ChartCell[];
}

interface ChartCell {
  time: number;
  end: number;
  beats?: number;
  chord?: string;
  words?: string;
}

interface ChartFile {
  form: string;
  extension: string;
  /** In base64. */
  data: string;
}

interface LiveMessage {
  type: "ready" | "keys" | "pitch" | "update" | "port" | "notice" | "error" | "pong";
  session?: string;
  plugin?: string;
  time?: number;
  latency?: number;
  predictions?: Prediction[];
  headlines?: { index: number; others?: string[]; spelling?: string[] }[];
  warnings?: string[];
  options?: Record<string, string>;
  hints?: Record<string, Hint | null>;
  keys?: [pitch: number, velocity: number][];
  pedal?: boolean;
  pitch?: number;
  key?: number;
  port?: string;
  connected?: boolean;
  notice?: string;
  error?: string;
}

/** An output, with the plugin that it belongs to. */
interface Source extends Output {
  plugin: PluginInfo;
  key: string;
}

interface Note {
  start: number;
  end: number;
  pitch: number;
  velocity: number;
  /** From 0 to 1, if an output has put a number on the note. */
  heat?: number;
}

/** What is to be drawn: an instant of a timeline, a whole piece, or many pieces. */
interface Moment {
  kind: "instant" | "summary" | "collection";
  /** The seconds that a plot over time covers. */
  span: [number, number];
  isLive?: boolean;
  /** In live play from keys. */
  keys?: Keys;
  now(source: Source): Prediction | undefined;
  /** The answers that led here; in a collection, each piece's. */
  past(source: Source): Prediction[];
}

/** The pitches that are down, and whether they or the pedal keep any note sounding. */
interface Keys {
  held: number[];
  sounding: boolean;
}

/** One way to draw an output. The prediction is missing while there is no answer. */
interface Widget {
  element: Element;
  /** Other outputs that it draws too. */
  shows?: Source[];
  draw(prediction: Prediction | undefined, moment: Moment): void;
}

/** What the server says of a file. */
interface Answer {
  setup?: string;
  results: Result[];
  csv_header: string;
  csv_rows: string;
}

/** A file that was added to the page. */
interface Entry {
  id: number;
  name: string;
  size: number;
  /** Missing after a reload, if the browser had no room for it. */
  file?: File;
  fingerprint?: string;
  answer?: Answer;
  /** The places of the results that were removed from the table. */
  removed: number[];
}

/** A result in the table. */
interface Row {
  /** Names the row in an address. */
  id: string;
  result: Result;
  csv?: string;
  open?: () => Promise<Drawing>;
  recording?: File;
}

// What an audio worklet has in scope.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;
