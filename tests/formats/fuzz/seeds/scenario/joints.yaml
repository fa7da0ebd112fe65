name: leg
description: "A leg,
  written out"
rig:
  unit: m
  joints:
    - {name: trunk, type: fixed}
    - {name: hip, type: ball, position: &down [0, 0, -0.24]}
    - {name: knee, type: hinge, axis: y, limits: [-155deg, -35deg], position: *down}
    - {name: foot, type: slider, axis: [0, 0, 1], limits: [0, 5cm]}
goals:
  - tip: foot
    match: pose
targets: {from: poses, count: 5}
limits: false
tolerance: {energy: 1e-6}
