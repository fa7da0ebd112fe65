// ---- The timeline: a lane of marks for each solver, under a slider ----

const UNSOLVED_COLOUR = "#d5d9df";

class Timeline {
  constructor(solvers, onScrub) {
    this.solvers = solvers;
    this.names = element("div", { className: "names" });
    this.canvas = element("canvas");
    this.playhead = element("div", { className: "playhead" });
    this.slider = element("input", { type: "range", min: 0, ariaLabel: "Frame" });
    this.slider.addEventListener("input", () => onScrub(this.slider.valueAsNumber));
    const lanes = element("div", { className: "lanes" }, this.canvas, this.playhead, this.slider);
    this.node = element("div", { className: "timeline" }, this.names, lanes);
  }

  // Each of `kinds` has a row of its own within a lane.
  arrange(excerpt, shown, kinds) {
    Object.assign(this, { excerpt, shown, kinds, laneHeight: Math.max(22, 6 * kinds.length + 4) });
    this.slider.max = excerpt.scene.frames - 1;
    this.node.style.setProperty("--lane", `${this.laneHeight}px`);
    this.names.replaceChildren(...shown.map((s) => element("div", {}, this.solvers[s].name)));
    this.draw();
  }

  // A mark is the stronger, the nearer it is to the worst of its kind in the excerpt.
  draw() {
    const { excerpt, shown, kinds, laneHeight, canvas } = this;
    const width = canvas.clientWidth;
    const context = freshContext(canvas, width, canvas.clientHeight);
    const step = width / Math.max(excerpt.scene.frames - 1, 1);
    const fill = (frame, top, height, colour) => {
      const [left, right] = [frame - 0.5, frame + 0.5].map((edge) => Math.round(edge * step));
      context.fillStyle = colour;
      context.fillRect(left, top, Math.max(right - left, 2), height);
    };
    const worst = {};
    for (const { kind, size } of shown.flatMap((solver) => excerpt.marks[solver])) {
      worst[kind] = Math.max(worst[kind] ?? 0, size);
    }
    const rowHeight = (laneHeight - 4) / kinds.length;
    shown.forEach((solver, lane) => {
      const top = lane * laneHeight + 1;
      context.fillStyle = "#f4f5f7";
      context.fillRect(0, top, width, laneHeight - 2);
      excerpt.outcomes[solver].forEach((outcome, frame) => {
        if (outcome !== "solved") {
          fill(frame, top, laneHeight - 2, UNSOLVED_COLOUR);
        }
      });
      for (const { kind, frame, size } of excerpt.marks[solver]) {
        context.globalAlpha = size === null ? 1 : 0.45 + (0.55 * size) / worst[kind];
        fill(frame, top + 1 + rowHeight * kinds.indexOf(kind), rowHeight, markColour(kind));
      }
      context.globalAlpha = 1;
    });
  }

  show(frame, description) {
    Object.assign(this.slider, { value: frame, ariaValueText: description });
    this.playhead.style.left = `${(100 * frame) / Math.max(this.slider.max, 1)}%`;
  }
}
