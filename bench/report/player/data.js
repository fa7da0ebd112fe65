// ---- A player's data: excerpts, each a scene with a track for every solver that has one ----

const METRE = 1e4; // in packed steps
const SECOND = 1e5;
const STEP_SECONDS = 0.15; // of an excerpt that has no times
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// The inverse of packed() in bench/playback/packing.c.
function unpack(text, series, length, unit = 1) {
  const values = new Float64Array(series * length);
  let at = 0;
  const read = () => {
    let number = 0;
    for (let scale = 1, digit = 32; digit >= 32; scale *= 32) {
      digit = DIGITS.indexOf(text[at++]);
      number += (digit % 32) * scale;
    }
    return number;
  };
  for (let i = 0; at < text.length;) {
    if (text[at] === "~") {
      at++;
      i += read();
    } else {
      const number = read();
      values[i++] = number % 2 ? (1 - number) / 2 : number / 2;
    }
  }
  for (let i = 0; i < values.length; i++) {
    const place = i % length;
    values[i] += place > 1 ? 2 * values[i - 1] - values[i - 2] : place > 0 ? values[i - 1] : 0;
  }
  return values.map((value) => value / unit);
}

// In order of frame. The size of an answer that is not finite is null, and counts as the largest.
function marksOf(track, solver) {
  return Object.entries(track?.marks ?? {})
    .flatMap(([kind, { unit, at }]) =>
      at.map(([frame, link, size]) => ({ kind, unit, frame, link, size, solver })),
    )
    .sort((a, b) => a.frame - b.frame);
}

const severity = (mark) => mark.size ?? Number.MAX_VALUE;

// The source's or a solver's points through an excerpt.
class Motion {
  constructor(scene, values) {
    Object.assign(this, { scene, values });
  }

  point(index, frame) {
    const { frames } = this.scene;
    const at = 3 * index * frames + frame;
    return [this.values[at], this.values[at + frames], this.values[at + 2 * frames]];
  }

  isStill(index) {
    const frames = Array.from({ length: this.scene.frames }, (_, frame) => frame);
    return frames.every(
      (frame) => norm(minus(this.point(index, frame), this.point(index, 0))) < 1e-3,
    );
  }

  pose(frame) {
    return Array.from({ length: this.scene.points }, (_, index) => this.point(index, frame));
  }
}

class Excerpt {
  constructor({ title, scene, tracks }, outcomeNames) {
    Object.assign(this, { title, scene, tracks, outcomeNames });
    this.marks = tracks.map(marksOf);
  }

  // Only what is watched is ever unpacked.
  open() {
    if (this.times) {
      return;
    }
    const { frames, points, source, times, ground } = this.scene;
    const base = unpack(source ?? "", 3 * points, frames, METRE);
    this.source = source && new Motion(this.scene, base);
    this.answers = this.tracks.map((track) => {
      const moves = track && unpack(track.moves, 3 * points, frames, METRE);
      return (
        track &&
        new Motion(
          this.scene,
          moves.map((move, i) => move + base[i]),
        )
      );
    });
    this.outcomes = this.tracks.map(
      (track) => track && [...unpack(track.outcomes, 1, frames)].map((i) => this.outcomeNames[i]),
    );
    this.times = times
      ? unpack(times, 1, frames, SECOND)
      : Array.from({ length: frames }, (_, frame) => frame * STEP_SECONDS);
    this.ground = ground && new Ground(ground);
  }

  marksAt(solver, frame) {
    return this.marks[solver].filter((mark) => mark.frame === frame);
  }

  // Such as "LeftLeg, 15°".
  describe({ link, size, unit }) {
    if (link < 0) {
      return size === null ? "no finite answer" : "";
    }
    const amount = size === null ? "" : `, ${size.toFixed(size < 10 ? 1 : 0)}${unit}`;
    return this.scene.names[link] + amount;
  }
}
