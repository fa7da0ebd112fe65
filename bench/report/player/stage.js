// ---- The panels: the source and each solver side by side, or all in one ----

// Strings among the children become text, never markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function swatch(colour, className = "") {
  const made = element("i", { className });
  made.style.color = colour;
  return made;
}

// A cleared canvas, to be drawn on in CSS pixels.
function freshContext(canvas, width, height) {
  const [wide, high] = [width, height].map((size) =>
    Math.max(Math.round(size * devicePixelRatio), 1),
  );
  if (canvas.width !== wide || canvas.height !== high) {
    Object.assign(canvas, { width: wide, height: high });
  }
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return Object.assign(context, { lineCap: "round", lineJoin: "round" });
}

class Stage {
  constructor(solvers) {
    this.solvers = solvers;
    this.backdrop = element("canvas");
    this.node = element("div", { className: "stage", tabIndex: 0, role: "group" });
    this.node.ariaLabel = "The motion. Space plays, the arrows step, and with Shift they orbit.";
  }

  // `shown` holds the numbers of solvers.
  arrange(excerpt, shown, isOverlaid) {
    const groups = isOverlaid
      ? [shown]
      : [...(excerpt.source ? [[]] : []), ...shown.map((s) => [s])];
    Object.assign(this, { excerpt, isOverlaid });
    this.panels = groups.map((solvers) => ({
      solvers,
      canvas: element("canvas"),
      caption: element("div", { className: "caption" }),
    }));
    const { wide, tall } = excerpt.camera.framing;
    const rows = groups.length === 4 && wide > 1.2 * tall ? 2 : Math.ceil(groups.length / 4);
    const columns = Math.ceil(groups.length / rows);
    this.node.style.setProperty("--columns", columns || 1);
    this.node.style.setProperty("--height", rows > 1 ? "18rem" : "26rem");
    this.node.replaceChildren(
      ...this.panels.map(({ canvas, caption }) => element("div", {}, canvas, caption)),
    );
  }

  draw(camera, frame, isPlaying) {
    const { clientWidth: width, clientHeight: height } = this.panels[0]?.canvas ?? {};
    if (!width) {
      return;
    }
    this.view = camera.view(frame, width, height);
    this.drawBackdrop(freshContext(this.backdrop, width, height), camera);
    for (const { solvers, canvas, caption } of this.panels) {
      const context = freshContext(canvas, width, height);
      context.drawImage(this.backdrop, 0, 0, width, height);
      this.drawPanel(
        new Painter(context, this.view, this.excerpt.scene),
        solvers,
        frame,
        isPlaying,
      );
      const hasSource = this.excerpt.source && (this.isOverlaid || !solvers.length);
      const lines = [
        ...(hasSource
          ? [element("div", {}, swatch(SOURCE_COLOUR), element("b", {}, "Source"))]
          : []),
        ...solvers.map((solver) => this.captionOf(solver, frame)),
      ];
      if (caption.textContent !== lines.map((line) => line.textContent).join("")) {
        caption.replaceChildren(...lines);
      }
    }
  }

  // All that the panels share. Without ground to show the way, the path of a target or two does.
  drawBackdrop(context, camera) {
    const { ground, scene, source, answers, times } = this.excerpt;
    if (ground) {
      ground.draw(context, this.view);
      return;
    }
    const { centres, tall } = camera.whole;
    const height = centres[0][1];
    drawGrid(context, this.view, Math.abs(height) < 2 * tall ? 0 : height - tall);
    const motion = source || answers.find(Boolean);
    for (const { target } of scene.goals.length < 3 && !camera.isClose ? scene.goals : []) {
      const path = Array.from(times, (_, frame) => this.view.project(motion.point(target, frame)));
      strokePath(context, path, `${GOAL_COLOUR}60`, 1);
    }
  }

  drawPanel(painter, solvers, frame, isPlaying) {
    const { source, answers, ground, scene } = this.excerpt;
    const poses = solvers.map((solver) => answers[solver].pose(frame));
    const first = poses[0] ?? (source && source.pose(frame));
    if (!first) {
      return;
    }
    if (ground) {
      painter.shadow(first, ground);
    }
    if (source && this.isOverlaid) {
      painter.ghost(source.pose(frame), `${SOURCE_COLOUR}b0`, 5);
    }
    painter.addTable();
    const bySide = solvers.length < 2 && scene.bones.some((bone) => bone[2] !== MIDDLE);
    const colourOf = (own) => (side) => (bySide ? SIDE_COLOURS[side] : own);
    if (!solvers.length) {
      painter.addBones(first, colourOf(SIDE_COLOURS[MIDDLE]), 3.5);
      painter.addShapes(first, this.shapeStyle(null, frame, true));
    }
    solvers.forEach((solver, i) => {
      const { colour } = this.solvers[solver];
      const leaps = this.excerpt.marksAt(solver, frame).some(({ kind }) => /pop|jump/.test(kind));
      if (leaps && frame > 0 && !isPlaying && solvers.length === 1) {
        painter.ghost(answers[solver].pose(frame - 1), `${FAULT_COLOUR}48`, 2);
      }
      painter.addBones(poses[i], colourOf(colour), solvers.length > 1 ? 2.5 : 3.5);
      painter.addShapes(poses[i], this.shapeStyle(solver, frame, i === 0));
    });
    painter.paintSolids();
    (poses.length ? poses : [first]).forEach((pose) => painter.goals(pose));
    solvers.forEach((solver, i) => painter.marks(poses[i], this.excerpt.marksAt(solver, frame)));
  }

  // A robot that collides turns red, or else only the nearest pair does, where that is known.
  shapeStyle(solver, frame, withObstacles) {
    const { tracks, outcomes, scene } = this.excerpt;
    const nearest = frame === scene.frames - 1 && tracks[solver]?.nearest;
    const collides = outcomes[solver]?.[frame] === "colliding";
    return ({ part, obstacle }) => {
      if (nearest && (nearest.parts.includes(part) || nearest.obstacle === obstacle)) {
        return [collides ? FAULT_COLOUR : markColour("backward bend"), 0.25];
      }
      if (part === undefined) {
        return withObstacles && [OBSTACLE_COLOUR, 0.2];
      }
      return collides && !nearest
        ? [FAULT_COLOUR, 0.12]
        : [this.solvers[solver]?.colour ?? "#5f6670", 0.09];
    };
  }

  captionOf(solver, frame) {
    const { name, colour } = this.solvers[solver];
    const outcome = this.excerpt.outcomes[solver][frame];
    const notes = this.excerpt.marksAt(solver, frame).map((mark) => {
      const note = element("span", {}, `${mark.kind}: ${this.excerpt.describe(mark)}`);
      note.style.color = markColour(mark.kind);
      return note;
    });
    const missed = outcome === "solved" ? [] : [element("em", {}, outcome)];
    return element("div", {}, swatch(colour), element("b", {}, name), ...missed, ...notes);
  }
}
