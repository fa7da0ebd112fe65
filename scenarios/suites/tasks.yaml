version: 1
description: What robots are really asked; tools, partial goals, other bases, paths and lists
defaults:
  tolerance: {position: 0.01mm, rotation: 1e-5rad}
scenarios:
  # Goals.
  - name: ur5-tool
    description: The UR5 placing a bent tool that is fixed to its flange
    rig: ur5
    goals: {match: pose, offset: {position: [4cm, 0, 22cm], rotation: [0, 45deg, 0]}}
    targets: {from: poses, count: 2000}
    start: mid
    solvers: ["dls:restarts=100", "lm:restarts=100", analytic-6r, auto]
  - name: ur5-weld
    description: The UR5 placing and pointing a welding torch, whose roll is free
    extends: ur5-tool
    goals: {match: axis}
    solvers: [ccd, jt, dls, lm, pinv, svd-dls, sdls, halley, "lm:restarts=100", auto]
  - name: five-joint-weld
    description: An arm of five joints placing and pointing a torch, with no freedom to spare
    extends: ur5-weld
    rig: wrist-arm
    joints: {joint6: locked}
  - name: panda-ranges
    description: The Panda gripping a bar anywhere along it, from a range of directions
    rig: panda
    goals: {match: pose, within: {x: 5cm, z: [-5mm, 0], rx: 40deg, ry: 3deg}}
    targets: {from: poses, count: 2000}
    start: mid
    solvers: [jt, dls, lm, pinv, svd-dls, sdls, halley, "lm:restarts=100", auto]
  - name: biped-box
    description: A humanoid robot carrying a box, placed roughly by one hand and gripped exactly
    rig: biped
    goals:
      - {tip: left_hand, match: pose, tolerance: {position: 1mm, rotation: 0.5deg}}
      - {tip: right_hand, match: pose, relative_to: left_hand}
    targets: {from: poses, count: 1000}
    start: mid
    solvers: [dls, lm, svd-dls, "dls:restarts=100", "lm:restarts=100", auto]
  - name: biped-foot-to-hand
    description: A humanoid robot that stands on its left foot and places its right hand
    rig: biped
    base: left_foot
    goals: {tip: right_hand, match: pose}
    targets: {from: poses, count: 1000}
    start: mid
    solvers: [ccd, dls, lm, "lm:restarts=100", auto]

  # Paths.
  - name: panda-long-path
    description: The Panda tracking four-second paths at 15 Hz within its speed limits
    rig: panda
    goals: {match: pose}
    targets: {from: path, count: 480, frames: 60, frame_time: 0.066, speed: 0.8}
    precision: [f64]
    solvers: [lm, qp, auto, "whole-path:candidates=32,fresh=8"]
  - name: ur5-hurried-path
    description: The UR5 tracking paths that at times ask more than its speed limits, to a millimetre
    rig: ur5
    goals: {match: pose}
    targets: {from: path, count: 480, frames: 40, frame_time: 0.04, speed: 0.7}
    tolerance: {position: 1mm, rotation: 0.01rad}
    precision: [f64]
    solvers: [lm, qp, "qp:textbook=on", analytic-6r, whole-path]
  # Reach maps.
  - name: ur5-reach
    description: Where the UR5 can put its flange, in 16 orientations on a coarse grid
    rig: ur5
    targets: {from: grid, step: 16cm, orientations: 16}

  # Lists of solutions.
  - name: offset-wrist-all
    description: Every solution of an arm with an offset wrist, by elimination and by restarts
    rig: offset-wrist-arm
    goals: {match: pose}
    lists: {most: 16}
    targets: {from: poses, count: 256}
    start: mid
    tolerance: {position: 1e-8, rotation: 1e-8rad}
    precision: f64
    isa: best
    solvers: [auto, "lm:restarts=24", "lm:restarts=99", "lm:restarts=399"]
  - name: panda-varied
    description: Eight varied solutions of the Panda, which has endlessly many
    rig: panda
    goals: {match: pose}
    lists: {most: 8}
    targets: {from: poses, count: 128}
    start: mid
    precision: f64
    isa: best
    solvers: [auto, "lm:restarts=15", "lm:restarts=199", "analytic-7r:restarts=15"]
