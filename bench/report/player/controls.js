// ---- The player: its state, its controls and its keys ----

const SOLVERS_AT_FIRST = 7;
const KEYS_HELP =
  "Drag to orbit, Shift-drag to pan, Ctrl-scroll to zoom.\nSpace: play · ← →: step · " +
  "Shift+arrows: orbit · + −: zoom · 0: reset · N, P: next, previous mark · W: worst · " +
  "O: overlay · C: close-up";

const button = (label, onclick, ariaLabel = null) =>
  element("button", { onclick, ariaLabel }, label);

function chooser(ariaLabel, labels, onChoice) {
  const made = element(
    "select",
    { ariaLabel },
    ...labels.map((label) => element("option", {}, label)),
  );
  made.addEventListener("change", () => onChoice(made.selectedIndex));
  return made;
}

class Player {
  constructor(node, { solvers, excerpts, outcomes }) {
    Object.assign(this, { solvers, speed: 1, isPlaying: false, isOverlaid: solvers.length === 1 });
    this.excerpts = excerpts.map((each) => new Excerpt(each, outcomes));
    const marks = this.excerpts.flatMap((each) => each.marks.flat());
    const found = new Set(marks.map((mark) => mark.kind));
    this.kinds = [...new Set([...Object.keys(MARK_COLOURS), ...found])].filter((kind) =>
      found.has(kind),
    );
    this.rankedKinds = this.kinds.filter((kind) =>
      marks.some((mark) => mark.kind === kind && mark.unit),
    );
    this.stage = new Stage(solvers);
    this.timeline = new Timeline(solvers, (frame) => this.seek(frame));
    this.status = element("p", { className: "status", role: "status" });
    node.append(this.viewBar(), this.stage.node, this.playBar(), this.timeline.node, this.status);
    node.append(this.legend());
    node.addEventListener("keydown", (event) => this.press(event));
    this.watchPointer(this.stage.node);
    this.open(this.excerpts[0]);
    new ResizeObserver(() => this.refresh()).observe(this.stage.node);
  }

  viewBar() {
    const titles = this.excerpts.map((each) => each.title);
    this.clips = chooser("Clip", titles, (index) => this.open(this.excerpts[index]));
    this.overlay = button("Overlay", () => this.toggleOverlay());
    this.closeUp = button("Close-up", () => this.toggleCloseUp());
    this.boxes = this.solvers.map((_, solver) =>
      element("input", {
        type: "checkbox",
        checked: solver < SOLVERS_AT_FIRST,
        onchange: () => this.arrange(),
      }),
    );
    const labels = this.solvers.map(({ name }, solver) =>
      element("label", {}, this.boxes[solver], name),
    );
    const choice = element("span", { className: "solvers", hidden: labels.length < 2 }, ...labels);
    return element("div", { className: "bar" }, this.clips, this.overlay, this.closeUp, choice);
  }

  playBar() {
    const speeds = [1, 0.5, 0.25, 0.1];
    this.playButton = button("Play", () => this.play(!this.isPlaying));
    this.playButton.className = "play";
    this.clock = element("span", { className: "clock" });
    this.worstButtons = this.rankedKinds.map((kind) => {
      const made = button(`Worst ${kind}`, () => this.jumpToWorst(kind));
      made.prepend(swatch(markColour(kind), "mark"));
      return made;
    });
    return element(
      "div",
      { className: "bar" },
      this.playButton,
      button("‹", () => this.step(-1), "Previous frame"),
      button("›", () => this.step(1), "Next frame"),
      chooser(
        "Speed",
        speeds.map((speed) => `${speed}×`),
        (index) => (this.speed = speeds[index]),
      ),
      this.clock,
      ...this.worstButtons,
    );
  }

  // Of what the first excerpt has.
  legend() {
    const { bones, goals, shapes, table } = this.excerpts[0].scene;
    const entries = [
      ["left", SIDE_COLOURS[LEFT], "bone", bones.some((bone) => bone[2] === LEFT)],
      ["right", SIDE_COLOURS[RIGHT], "bone", bones.some((bone) => bone[2] === RIGHT)],
      ["target", GOAL_COLOUR, "ring", true],
      ["pole", POLE_COLOUR, "pole", goals.some((goal) => goal.pole >= 0)],
      ["obstacle", OBSTACLE_COLOUR, "mark", table || shapes.some((shape) => "obstacle" in shape)],
      ["the frame before a pop or jump", `${FAULT_COLOUR}48`, "bone", this.kinds.includes("pop")],
      ["not solved", UNSOLVED_COLOUR, "mark", true],
    ];
    const shown = entries.filter((entry) => entry[3]);
    const keys = shown.map(([label, colour, shape]) =>
      element("span", {}, swatch(colour, shape), label),
    );
    return element("figcaption", {}, ...keys, element("div", {}, KEYS_HELP));
  }

  // ---- What is shown ----

  open(excerpt) {
    excerpt.open();
    this.excerpt = excerpt;
    this.camera = excerpt.camera ??= new Camera(excerpt);
    this.clips.selectedIndex = this.excerpts.indexOf(excerpt);
    this.frame = excerpt.scene.opens_at ?? 0;
    this.time = excerpt.times[this.frame];
    const lacking = this.solvers.filter((_, solver) => !excerpt.tracks[solver]);
    const names = lacking.map(({ name }) => name).join(", ");
    this.status.textContent = names && `The run did not keep this clip of ${names}.`;
    this.arrange();
  }

  arrange() {
    const { excerpt, boxes } = this;
    boxes.forEach((box, solver) => (box.disabled = !excerpt.tracks[solver]));
    this.shown = [...boxes.keys()].filter(
      (solver) => boxes[solver].checked && excerpt.tracks[solver],
    );
    this.worstButtons.forEach((each, i) => (each.disabled = !this.worstOf(this.rankedKinds[i])));
    this.stage.arrange(excerpt, this.shown, this.isOverlaid);
    this.timeline.arrange(excerpt, this.shown, this.kinds);
    this.draw();
  }

  refresh() {
    this.timeline.draw();
    this.draw();
  }

  draw() {
    const { scene, times } = this.excerpt;
    const moment =
      scene.captions?.[this.frame] ??
      `frame ${scene.first + this.frame}, ${times[this.frame].toFixed(2)} s`;
    this.clock.textContent = moment;
    this.playButton.textContent = this.isPlaying ? "Pause" : "Play";
    this.overlay.ariaPressed = this.isOverlaid;
    this.closeUp.ariaPressed = this.camera.isClose;
    this.closeUp.hidden = this.camera.close.size > 0.9 * this.camera.whole.size;
    this.timeline.show(this.frame, moment);
    this.stage.draw(this.camera, this.frame, this.isPlaying);
  }

  toggleOverlay() {
    this.isOverlaid = !this.isOverlaid;
    this.arrange();
  }

  toggleCloseUp() {
    this.camera.isClose = !this.camera.isClose;
    this.draw();
  }

  // ---- Time ----

  seek(frame) {
    this.frame = clamp(frame, 0, this.excerpt.scene.frames - 1);
    this.play(false);
  }

  step(frames) {
    this.seek(this.frame + frames);
  }

  // It shows only frames that were judged, and never blends them, which would hide a pop.
  play(isPlaying) {
    cancelAnimationFrame(this.request);
    Object.assign(this, { isPlaying, time: this.excerpt.times[this.frame] });
    const advance = (before, now) => {
      const { times } = this.excerpt;
      const period = (times.at(-1) - times[0]) / Math.max(times.length - 1, 1);
      this.time += (this.speed * Math.min(now - (before ?? now), 250)) / 1000;
      this.time = this.time < times.at(-1) + period ? this.time : times[0];
      const frame = times.findLastIndex((time) => time <= this.time);
      if (frame !== this.frame) {
        this.frame = frame;
        this.draw();
      }
      this.request = requestAnimationFrame((next) => advance(now, next));
    };
    this.request = isPlaying && requestAnimationFrame((now) => advance(null, now));
    this.draw();
  }

  // ---- Marks ----

  // Over every excerpt, of the solvers that are ticked.
  worstOf(kind) {
    let worst = null;
    for (const excerpt of this.excerpts) {
      for (const mark of excerpt.marks.filter((_, solver) => this.boxes[solver].checked).flat()) {
        if (mark.kind === kind && (!worst || severity(mark) > severity(worst.mark))) {
          worst = { excerpt, mark };
        }
      }
    }
    return worst;
  }

  jumpTo(mark, lead) {
    this.seek(mark.frame);
    const what = `${this.solvers[mark.solver].name}, ${this.excerpt.describe(mark)}`;
    this.status.textContent = `${lead} ${mark.kind}: ${what}, at ${this.clock.textContent}.`;
  }

  jumpToWorst(kind) {
    const { excerpt, mark } = this.worstOf(kind);
    this.lastKind = kind;
    this.open(excerpt);
    this.jumpTo(mark, "Worst");
  }

  // Each kind in turn.
  jumpToNextWorst() {
    const kinds = this.rankedKinds.filter((kind) => this.worstOf(kind));
    if (kinds.length) {
      this.jumpToWorst(kinds[(kinds.indexOf(this.lastKind) + 1) % kinds.length]);
    }
  }

  jumpToNeighbour(way) {
    const ahead = (mark) => way * (mark.frame - this.frame);
    const marks = this.shown.flatMap((solver) => this.excerpt.marks[solver]);
    const [nearest] = marks.filter((mark) => ahead(mark) > 0).sort((a, b) => ahead(a) - ahead(b));
    if (nearest) {
      this.jumpTo(nearest, way > 0 ? "Next" : "Previous");
    }
  }

  // ---- Input ----

  press(event) {
    const { camera } = this;
    const turn = Math.PI / 24;
    const actions = {
      " ": () => this.play(!this.isPlaying),
      arrowleft: () => (event.shiftKey ? camera.orbit(-turn, 0) : this.step(-1)),
      arrowright: () => (event.shiftKey ? camera.orbit(turn, 0) : this.step(1)),
      arrowup: event.shiftKey && (() => camera.orbit(0, turn)),
      arrowdown: event.shiftKey && (() => camera.orbit(0, -turn)),
      home: () => this.seek(0),
      end: () => this.seek(Infinity),
      "+": () => camera.zoomBy(1.25),
      "=": () => camera.zoomBy(1.25),
      "-": () => camera.zoomBy(0.8),
      0: () => camera.reset(),
      n: () => this.jumpToNeighbour(1),
      p: () => this.jumpToNeighbour(-1),
      w: () => this.jumpToNextWorst(),
      o: () => this.toggleOverlay(),
      c: () => this.toggleCloseUp(),
    };
    const action = actions[event.key.toLowerCase()];
    const isTaken = event.target.matches(
      event.key === " " ? "select, button, [type=checkbox]" : "select",
    );
    if (action && !isTaken && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
      this.draw();
    }
  }

  watchPointer(node) {
    let last = null;
    node.addEventListener("pointerdown", (event) => {
      node.setPointerCapture(event.pointerId);
      last = event;
    });
    node.addEventListener("pointermove", (event) => {
      if (!node.hasPointerCapture(event.pointerId) || !this.stage.view) {
        return;
      }
      const moved = [event.clientX - last.clientX, event.clientY - last.clientY];
      last = event;
      if (event.shiftKey) {
        this.camera.pan = this.camera.pan.map((part, i) => part + moved[i] / this.stage.view.scale);
      } else {
        this.camera.orbit(moved[0] / 100, moved[1] / 100);
      }
      this.draw();
    });
    const zoom = (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.camera.zoomBy(Math.exp(-clamp(event.deltaY, -25, 25) / 100));
        this.draw();
      }
    };
    node.addEventListener("wheel", zoom, { passive: false });
  }
}

// A player reads its data when it first comes into view, and pauses when it leaves.
for (const node of document.querySelectorAll(".player")) {
  let player = null;
  new IntersectionObserver((changes) => {
    if (changes.at(-1).isIntersecting) {
      player ??= new Player(node, JSON.parse(node.querySelector("script").textContent));
    } else {
      player?.play(false);
    }
  }).observe(node);
}
