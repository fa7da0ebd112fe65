// ---- One pose: bones, collision shapes, goals and marks ----

const SIDE_COLOURS = ["#1f6fd0", "#dc4527", "#30353c"];
const SOURCE_COLOUR = "#aab1ba";
const GOAL_COLOUR = "#0a9158";
const POLE_COLOUR = "#8a4fc4";
const FAULT_COLOUR = "#d1005d";
const OBSTACLE_COLOUR = "#9a7b4f";
const MARK_COLOURS = {
  pop: FAULT_COLOUR,
  jump: "#4b2e9e",
  "backward bend": "#c77700",
  slide: "#008c95",
  "branch jump": "#c77700",
  reconfiguration: "#008c95",
};
const markColour = (kind) => MARK_COLOURS[kind] ?? "#6b7a00";

function convexHull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  return [sorted, [...sorted].reverse()].flatMap((run) => {
    const kept = [];
    for (const point of run) {
      while (kept.length > 1 && turn(kept.at(-2), kept.at(-1), point) <= 0) {
        kept.pop();
      }
      kept.push(point);
    }
    return kept;
  });
}

const circle = (place) =>
  Array.from({ length: 25 }, (_, i) =>
    place(Math.cos((i * Math.PI) / 12), Math.sin((i * Math.PI) / 12)),
  );

// The closed outlines of what faces the eye.
function outlinesOf({ kind, half, radius }, centre, axes, { project, scale, eye }) {
  const towards = (axis) => (dot(axes[axis], eye) > 0 ? 1 : -1);
  if (kind === "box") {
    return [0, 1, 2].map((face) =>
      [
        [1, 1],
        [1, -1],
        [-1, -1],
        [-1, 1],
        [1, 1],
      ].map((signs) => {
        const parts = half.map(
          (size, i) => size * (i === face ? towards(i) : signs[(i - face + 2) % 3]),
        );
        return project(add(centre, along(axes, parts)));
      }),
    );
  }
  const length = kind === "sphere" ? 0 : towards(2) * half[2];
  const rims = [length, -length].map((height) => {
    const end = add(centre, axes[2], height);
    const [x, y] = project(end);
    return kind === "cylinder"
      ? circle((c, s) => project(add(end, along(axes, [radius * c, radius * s, 0]))))
      : circle((c, s) => [x + scale * radius * c, y + scale * radius * s]);
  });
  return [convexHull(rims.flat()), ...(kind === "cylinder" ? [rims[0]] : [])];
}

// Gathers what is solid, and paints it from the back to the front.
class Painter {
  constructor(context, view, scene) {
    Object.assign(this, { context, view, scene, solids: [] });
  }

  line(points, colour, width, dashes) {
    strokePath(this.context, points.map(this.view.project), colour, width, dashes);
  }

  disc(point, radius, fill, stroke, width = 1) {
    const { context } = this;
    context.beginPath();
    context.arc(...this.view.project(point).slice(0, 2), radius, 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    context.setLineDash([]);
    context.fill();
    context.stroke();
  }

  addSolid(point, paint, bias = 0) {
    this.solids.push({ nearness: this.view.project(point)[2] + bias, paint });
  }

  paintSolids() {
    this.solids.sort((a, b) => a.nearness - b.nearness).forEach(({ paint }) => paint());
    this.solids = [];
  }

  // A plain figure, behind the others.
  ghost(pose, colour, width) {
    const { bones, head } = this.scene;
    bones.forEach(([from, to]) => this.line([pose[from], pose[to]], colour, width));
    if (head) {
      this.disc(pose[head.point], head.radius * this.view.scale, "transparent", colour, width / 2);
    }
  }

  shadow(pose, ground) {
    const { context, view } = this;
    context.beginPath();
    for (const [from, to] of this.scene.bones) {
      const [start, end] = [from, to].map((index) => view.project(ground.under(pose[index])));
      context.moveTo(start[0], start[1]);
      context.lineTo(end[0], end[1]);
    }
    Object.assign(context, { strokeStyle: "#30353c22", lineWidth: 0.05 * view.scale });
    context.setLineDash([]);
    context.stroke();
  }

  // Bones take `colourOf` their side, and joints always the side's own. What the solver does not
  // move is thinner, and in a close-up paler.
  addBones(pose, colourOf, thickness) {
    const { bones, head, names } = this.scene;
    for (const [from, to, side, isSolved] of bones) {
      const ends = [pose[from], pose[to]];
      const length = norm(minus(...ends)) * this.view.scale;
      const width = Math.min(
        isSolved && to < names.length ? thickness : thickness / 2,
        2 + length / 3,
      );
      const colour = colourOf(side) + (this.view.isClose && !isSolved ? "50" : "");
      this.addSolid(mean(ends), () => this.line(ends, colour, width));
      if (isSolved && to < names.length && length > 4) {
        const paint = () => this.disc(pose[to], 0.9 * width, SIDE_COLOURS[side], "#fff");
        this.addSolid(pose[to], paint, norm(minus(...ends)) / 2 + 0.25 * this.view.size);
      }
    }
    if (head) {
      const radius = head.radius * this.view.scale;
      const paint = () =>
        this.disc(pose[head.point], radius, "#ffffffb0", colourOf(MIDDLE), thickness / 2);
      this.addSolid(pose[head.point], paint);
    }
  }

  addShape(shape, centre, axes, colour, opacity) {
    this.addSolid(centre, () => {
      outlinesOf(shape, centre, axes, this.view).forEach((outline, face) => {
        this.context.globalAlpha = Math.min(3 * opacity, 1);
        strokePath(this.context, outline, colour, 1);
        this.context.globalAlpha = opacity * (1 - 0.2 * face);
        this.context.fillStyle = colour;
        this.context.fill();
      });
      this.context.globalAlpha = 1;
    });
  }

  // `styleOf` gives a shape's colour and opacity, or nothing to leave it out.
  addShapes(pose, styleOf) {
    for (const shape of this.scene.shapes) {
      const style = styleOf(shape);
      if (style) {
        const { centre, axes } = placeOf(shape, pose);
        this.addShape(shape, centre, axes, ...style);
      }
    }
  }

  addTable() {
    const { table } = this.scene;
    const axes = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    if (table) {
      this.addShape({ kind: "box", half: table.half }, table.at, axes, OBSTACLE_COLOUR, 0.25);
    }
  }

  // The directions that a goal matches, from one of its two frames.
  whiskers(pose, { match, forward }, origin, colour, pixels, width) {
    const axes = axesAt(pose, origin);
    const all = { pose: axes, orientation: axes, axis: [along(axes, forward)] };
    for (const axis of all[match] ?? []) {
      this.line([pose[origin], add(pose[origin], axis, pixels / this.view.scale)], colour, width);
    }
  }

  goals(pose) {
    for (const goal of this.scene.goals) {
      const [target, tool] = [pose[goal.target], pose[goal.tool]];
      if (goal.match === "aim") {
        const sight = along(axesAt(pose, goal.tool), goal.forward);
        this.line(
          [tool, add(tool, sight, norm(minus(target, tool)))],
          SIDE_COLOURS[MIDDLE],
          1,
          [2, 3],
        );
      } else {
        this.line([tool, target], FAULT_COLOUR, 1.5, [3, 3]);
      }
      this.whiskers(pose, goal, goal.target, GOAL_COLOUR, 15, 1.6);
      this.whiskers(pose, goal, goal.tool, SIDE_COLOURS[MIDDLE], 10, 1);
      this.disc(target, 6, "transparent", GOAL_COLOUR, 1.6);
      if (goal.pole >= 0) {
        const [x, y] = this.view.project(pose[goal.pole]);
        this.line([pose[goal.bend], pose[goal.pole]], `${POLE_COLOUR}90`, 1, [2, 3]);
        tracePath(this.context, [
          [x - 4, y],
          [x, y - 5],
          [x + 4, y],
          [x, y + 5],
        ]);
        this.context.fillStyle = POLE_COLOUR;
        this.context.fill();
      }
    }
  }

  // A ring about each marked joint, and its name beside it where there is room.
  marks(pose, marks) {
    const { context, view } = this;
    const labelled = [];
    const isFirstOfJoint = (mark) => mark === marks.find(({ link }) => link === mark.link);
    for (const { link, kind } of marks.filter((mark) => mark.link >= 0 && isFirstOfJoint(mark))) {
      this.disc(pose[link], 11, "transparent", markColour(kind), 2);
      const [x, y] = view.project(pose[link]);
      const name = this.scene.names[link];
      context.font = "600 11px system-ui, sans-serif";
      const width = context.measureText(name).width;
      const left = x + 10 + width < view.width ? x + 10 : Math.max(x - 10 - width, 2);
      if (
        labelled.some(
          ([at, wide, top]) => Math.abs(top - y) < 12 && left < at + wide && at < left + width,
        )
      ) {
        continue;
      }
      labelled.push([left, width, y]);
      Object.assign(context, { strokeStyle: "#fff", lineWidth: 3, fillStyle: markColour(kind) });
      context.strokeText(name, left, y - 11);
      context.fillText(name, left, y - 11);
    }
  }
}
