// ---- The ground: a chequered surface that fades with distance, so that a sliding foot shows ----

const CHEQUER = 0.5;
const GROUND_RADIUS = 1.9;
const CELL_EDGES = [
  { axis: 0, from: 0, to: 1 },
  { axis: 0, from: 3, to: 2 },
  { axis: 2, from: 0, to: 3 },
  { axis: 2, from: 1, to: 2 },
];
const LIGHT = unit([-0.3, 1, 0.2]);

// A canvas parses each colour once, so there are few of them.
const GROUND_COLOURS = Array.from(
  { length: 101 },
  (_, shade) => `rgb(${250 - 1.1 * shade} ${251 - shade} ${252 - 0.9 * shade})`,
);
const groundColour = (shade) => GROUND_COLOURS[Math.round(shade)];

function tracePath(context, points) {
  context.beginPath();
  points.forEach(([x, y]) => context.lineTo(x, y));
}

function strokePath(context, points, colour, width, dashes = []) {
  tracePath(context, points);
  Object.assign(context, { strokeStyle: colour, lineWidth: width });
  context.setLineDash(dashes);
  context.stroke();
}

// It is filled a little too large, which leaves no seam between neighbours.
function fillPath(context, points, shade) {
  const [left, top] = mean(points);
  tracePath(
    context,
    points.map(([x, y]) => [x + 0.6 * Math.sign(x - left), y + 0.6 * Math.sign(y - top)]),
  );
  context.fillStyle = groundColour(shade);
  context.fill();
}

// The cell of rising `lines` that holds a value, or the nearest.
function cellOf(lines, value) {
  let [low, high] = [0, lines.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    [low, high] = lines[middle] <= value ? [middle, high] : [low, middle];
  }
  return low;
}

// Multiples of `step`, from below the middle less the radius to above the middle plus it.
function linesAbout(middle, radius, step) {
  const first = Math.floor((middle - radius) / step);
  return Array.from({ length: Math.ceil((2 * radius) / step) + 2 }, (_, i) => (first + i) * step);
}

class Ground {
  constructor({ level, columns, rows, x, z, heights }) {
    this.level = level;
    if (heights) {
      this.xs = unpack(x, 1, columns, METRE);
      this.zs = unpack(z, 1, rows, METRE);
      this.heights = unpack(heights, rows, columns, METRE);
      this.isFlight = this.heights.every((height, i) => height === this.heights[i - (i % columns)]);
    }
  }

  corner(column, row) {
    return this.level ?? this.heights[row * this.xs.length + column];
  }

  under([x, , z]) {
    if (!this.heights) {
      return [x, this.level, z];
    }
    const [column, row] = [cellOf(this.xs, x), cellOf(this.zs, z)];
    const share = (lines, i, at) => clamp((at - lines[i]) / (lines[i + 1] - lines[i] || 1), 0, 1);
    const [u, v] = [share(this.xs, column, x), share(this.zs, row, z)];
    const inRow = (r) => (1 - u) * this.corner(column, r) + u * this.corner(column + 1, r);
    return [x, (1 - v) * inRow(row) + v * inRow(row + 1), z];
  }

  // Its cells near the centre, the farthest first.
  cells({ centre, eye }, radius) {
    const [xs, zs] = [
      [this.xs, 0],
      [this.zs, 2],
    ].map(([lines, axis]) => lines ?? linesAbout(centre[axis], radius, CHEQUER / 2));
    const [columns, rows] = [
      [xs, 0],
      [zs, 2],
    ].map(([lines, axis]) => {
      const [first, last] = [-radius, radius].map((side) => cellOf(lines, centre[axis] + side));
      const indices = Array.from({ length: last - first + 1 }, (_, i) => first + i);
      return eye[axis] > 0 ? indices : indices.reverse();
    });
    const square = [
      [0, 0],
      [0, 1],
      [1, 1],
      [1, 0],
    ];
    return rows.flatMap((row) =>
      columns.map((column) =>
        square.map(([i, k]) => [xs[column + i], this.corner(column + i, row + k), zs[row + k]]),
      ),
    );
  }

  // Lines along the chequers' edges show the shape of slopes.
  drawProfile(context, view, corners, strength) {
    for (const { axis, from, to } of CELL_EDGES) {
      if (corners[from][axis] % CHEQUER === 0) {
        const ends = [corners[from], corners[to]].map(view.project);
        strokePath(context, ends, groundColour(85 * strength), 1);
      }
    }
  }

  // Ground that changes only along Z is drawn as a flight, whose near side shows its profile.
  drawFlight(context, view) {
    const { centre, eye } = view;
    const [near, far] = [1, -1].map((side) => centre[0] + 0.6 * side * (eye[0] > 0 ? 1 : -1));
    const profile = [...this.zs]
      .map((z, row) => [this.corner(0, row), z])
      .filter(([, z]) => Math.abs(z - centre[2]) < 2 * GROUND_RADIUS);
    const at = (x) => (point) => view.project([x, ...point]);
    const steps = profile.slice(1).map((end, i) => [profile[i], end]);
    for (const [from, to] of eye[2] > 0 ? steps : steps.reverse()) {
      const steepness =
        Math.abs(to[0] - from[0]) / (Math.hypot(to[0] - from[0], to[1] - from[1]) || 1);
      fillPath(
        context,
        [...[from, to].map(at(near)), ...[to, from].map(at(far))],
        14 + 28 * steepness,
      );
    }
    if (!steps.length) {
      return;
    }
    const foot = Math.min(...profile.map(([y]) => y)) - 0.1;
    const side = [...profile, [foot, profile.at(-1)[1]], [foot, profile[0][1]]];
    fillPath(context, side.map(at(near)), 26);
    strokePath(context, profile.map(at(near)), groundColour(100), 1);
  }

  draw(context, view) {
    if (this.isFlight) {
      this.drawFlight(context, view);
      return;
    }
    for (const corners of this.cells(view, GROUND_RADIUS)) {
      const [x, , z] = mean(corners);
      const distance = Math.hypot(x - view.centre[0], z - view.centre[2]);
      const strength = clamp(2.2 * (1 - distance / GROUND_RADIUS), 0, 1);
      if (strength === 0) {
        continue;
      }
      const normal = unit(cross(minus(corners[2], corners[0]), minus(corners[3], corners[1])));
      const isDark = !this.heights && (Math.floor(x / CHEQUER) + Math.floor(z / CHEQUER)) & 1;
      const shade = 10 * isDark + 40 * Math.sqrt(1 - clamp(dot(normal, LIGHT), 0, 1));
      fillPath(context, corners.map(view.project), strength * shade);
      if (this.heights) {
        this.drawProfile(context, view, corners, strength);
      }
    }
  }
}

// Where there is no ground, a grid through the base or under the figure shows which way is up.
function drawGrid(context, view, level) {
  const step = 2 ** Math.round(Math.log2(view.size / 4));
  const [xs, zs] = [0, 2].map((axis) => linesAbout(view.centre[axis], view.size, step));
  const ends = (lines) => [lines[0], lines.at(-1)];
  const lines = [
    ...xs.map((x) => ends(zs).map((z) => [x, level, z])),
    ...zs.map((z) => ends(xs).map((x) => [x, level, z])),
  ];
  lines.forEach((line) => strokePath(context, line.map(view.project), "#e2e6ea", 1));
}
