// What passes between the page and the engine. `src/studio.rs` makes these values.

export type Files = Map<string, Uint8Array>;

export interface Parameter {
  name: string;
  comment: string;
  /** One number, a vector's three, or a linear colour's four. */
  value: number[];
  default: number[];
  min: number | null;
  max: number | null;
}

export interface Summary {
  name: string;
  comment: string;
  parameters: Parameter[];
  faults: string[];
  warnings: string[];
  loading: boolean;
  paused: boolean;
  quality: string;
  speed: number;
  alive: number;
}

export interface Edited {
  kind: "edited";
  main: string;
  text: Uint8Array;
  /** The other files, unless they are as before. */
  files?: Files;
}

export type StudioEvent =
  | Edited
  | { kind: "opened" }
  | { kind: "download" }
  | { kind: "summary"; summary: Summary }
  | { kind: "pick"; extensions: string[] }
  | { kind: "picture"; name: string; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "lost"; cause: string };

/** An effect in the browser's store. Users' work is in this form, so it may only gain members. */
export interface Kept {
  id: string;
  main: string;
  text: Uint8Array;
  time: number;
  revision: number;
}

export interface Finding {
  line: string;
  /** Of the whole check. */
  share: number;
}
