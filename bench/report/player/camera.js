// ---- Vectors, and a camera with parallel rays that follows the figure. Y is up. ----

const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
const minus = (a, b) => add(a, b, -1);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const norm = (a) => Math.sqrt(dot(a, a));
const unit = (a) => add([0, 0, 0], a, 1 / (norm(a) || 1));
const mean = (points) => points.reduce((sum, each) => add(sum, each, 1 / points.length), [0, 0, 0]);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const along = (axes, parts) => axes.reduce((sum, axis, i) => add(sum, axis, parts[i]), [0, 0, 0]);

const LEFT = 0;
const RIGHT = 1;
const MIDDLE = 2;

function axesAt(pose, origin) {
  const [x, y] = [1, 2].map((i) => unit(minus(pose[origin + i], pose[origin])));
  return [x, y, cross(x, y)];
}

function placeOf(shape, pose) {
  const carrier = axesAt(pose, shape.on);
  const [at, x, y] = [shape.at, shape.x, shape.y].map((parts) => along(carrier, parts));
  return { centre: add(pose[shape.on], at), axes: [x, y, cross(x, y)] };
}

function middleOf(points) {
  return [0, 1, 2].map((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (const point of points) {
      [least, most] = [Math.min(least, point[axis]), Math.max(most, point[axis])];
    }
    return (least + most) / 2;
  });
}

// A centre for each frame, and how far the points reach from it: level, and up or down.
function framingAbout(frames, centres) {
  let [wide, tall] = [1e-3, 1e-3];
  frames.forEach((points, frame) => {
    for (const point of points) {
      const [x, y, z] = minus(point, centres[frame]);
      [wide, tall] = [Math.max(wide, Math.hypot(x, z)), Math.max(tall, Math.abs(y))];
    }
  });
  return { centres, wide, tall, size: Math.hypot(wide, tall) };
}

// The camera stands still, follows smoothly or is locked on: the first that leaves the subject
// large. On a robot it stands still. A character is framed by its source alone, lest one wild
// solver make all the others small.
function framingOf(excerpt, solvedOnly) {
  const { bones, goals, head, shapes } = excerpt.scene;
  const subject = new Set([
    ...bones.filter((bone) => bone[3] || !solvedOnly).flatMap((bone) => bone.slice(0, 2)),
    ...goals.map((goal) => (goal.match === "aim" ? goal.tool : goal.target)),
  ]);
  const motions = [excerpt.source, ...(excerpt.ground && excerpt.source ? [] : excerpt.answers)];
  const opening = motions.find(Boolean).pose(0);
  const nearbyShapes = shapes
    .filter((shape) => !excerpt.ground && !solvedOnly && norm(shape.at) < 1)
    .map((shape) => placeOf(shape, opening).centre);
  const frames = Array.from(excerpt.times, (_, frame) =>
    motions
      .filter(Boolean)
      .flatMap((motion, i) => [
        ...(i === 0 ? nearbyShapes : []),
        ...[...subject].map((index) => motion.point(index, frame)),
        ...(subject.has(head?.point) ? [add(motion.point(head.point, frame), [0, 0.1, 0])] : []),
      ]),
  );
  const middles = frames.map(middleOf);
  const smoothed = middles.map((_, f) => mean(middles.slice(Math.max(f - 20, 0), f + 21)));
  const following = framingAbout(frames, smoothed);
  const still = framingAbout(frames, Array(frames.length).fill(middleOf(frames.flat())));
  const locked = framingAbout(frames, middles);
  const isBolted =
    !excerpt.ground && !solvedOnly && motions.find(Boolean).isStill(bones[0]?.[0] ?? 0);
  const isLarge = ({ size }) => isBolted || size < 1.25 * locked.size;
  return [still, following].find(isLarge) ?? locked;
}

// The yaw from which the bones look longest, over the excerpt.
function broadestYaw(motion) {
  const { frames } = motion.scene;
  const bones = motion.scene.bones.filter((bone) => bone[3]);
  const poses = [0, 0.25, 0.5, 0.75, 1].map((share) =>
    motion.pose(Math.round(share * (frames - 1))),
  );
  const spans = poses.flatMap((pose) => bones.map(([from, to]) => minus(pose[to], pose[from])));
  const sum = (term) => spans.reduce((total, [x, , z]) => total + term(x, z), 0);
  return (
    Math.atan2(
      sum((x, z) => -2 * x * z),
      sum((x, z) => x * x - z * z),
    ) / 2
  );
}

// A body is seen from the side that the solver moves, or else the right. The camera is a little
// ahead of it, or behind where the ground rises, since that shows the risers.
function openingYaw({ source, answers, ground, scene }, isDetail) {
  const motion = source || answers.find(Boolean);
  const sides = [LEFT, RIGHT].map((side) => scene.bones.filter((bone) => bone[2] === side));
  if (isDetail || !sides.every((bones) => bones.length)) {
    return broadestYaw(motion) - 0.25;
  }
  const pose = motion.pose(0);
  const isTop = (bone, _, bones) => !bones.some((other) => other[1] === bone[0]);
  const [left, right] = sides.map((bones) =>
    mean(bones.filter(isTop).map((bone) => pose[bone[1]])),
  );
  const isApart = norm(minus(left, right)) > 1e-3;
  const ahead = isApart ? unit(cross(minus(left, right), [0, 1, 0])) : [0, 0, 1];
  const rises =
    ground && ground.under(add(left, ahead))[1] > ground.under(minus(left, ahead))[1] + 0.3;
  const [solvesLeft, solvesRight] = sides.map((bones) => bones.some((bone) => bone[3]));
  return Math.atan2(ahead[0], ahead[2]) + (solvesLeft && !solvesRight ? 1 : -1) * (rises ? 2 : 1);
}

class Camera {
  constructor(excerpt) {
    this.whole = framingOf(excerpt, false);
    this.close = framingOf(excerpt, true);
    this.isDetail = this.close.size < 0.25 * this.whole.size;
    this.openingYaw = openingYaw(excerpt, this.isDetail);
    this.reset();
  }

  reset() {
    Object.assign(this, { yaw: this.openingYaw, pitch: 0.3, zoom: 1, pan: [0, 0] });
    this.isClose = this.isDetail;
  }

  get framing() {
    return this.isClose ? this.close : this.whole;
  }

  orbit(across, down) {
    this.yaw -= across;
    this.pitch = clamp(this.pitch + down, -0.3, Math.PI / 2);
  }

  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.2, 40);
  }

  // What draws one frame in a panel of this size. `project` gives x, y and the nearness.
  view(frame, width, height) {
    const { centres, wide, tall, size } = this.framing;
    const [sine, cosine] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    const eye = [Math.sin(this.yaw) * cosine, sine, Math.cos(this.yaw) * cosine];
    const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    const up = cross(eye, right);
    const high = Math.min(size, tall * cosine + wide * Math.abs(sine));
    const scale = 0.44 * this.zoom * Math.min(width / wide, height / high);
    const centre = add(add(centres[frame], right, -this.pan[0]), up, this.pan[1]);
    const project = (point) => {
      const from = minus(point, centre);
      return [
        width / 2 + scale * dot(from, right),
        height / 2 - scale * dot(from, up),
        dot(from, eye),
      ];
    };
    return { project, scale, eye, centre, size, width, height, isClose: this.isClose };
  }
}
