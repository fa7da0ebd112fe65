version: 1
description: Arms, a leg and a humanoid robot; cold starts, tracking, singular and unreachable targets
defaults:
  tolerance: {position: 0.01mm, rotation: 1e-5rad}
scenarios:
  # Cold starts, in a single search and then with restarts.
  - name: ur5-single
    description: The UR5 from its mid-range pose, in one search
    rig: ur5
    goals: {match: pose}
    targets: {from: poses, count: 10000}
    start: mid
    solvers: [ccd, jt, dls, lm, pinv, svd-dls, sdls, halley]
  - name: ur5-restarts
    description: The UR5 from its mid-range pose, with restarts or in closed form
    extends: ur5-single
    solvers: ["dls:restarts=100", "lm:restarts=100", "halley:restarts=100", analytic-6r, auto]
  - name: wrist-arm-single
    description: An arm with a spherical wrist, in one search
    extends: ur5-single
    rig: wrist-arm
  - name: wrist-arm-restarts
    description: An arm with a spherical wrist, with restarts or in closed form
    extends: ur5-restarts
    rig: wrist-arm
  - name: panda-single
    description: The Panda from its mid-range pose, in one search
    extends: ur5-single
    rig: panda
  - name: panda-restarts
    description: The Panda from its mid-range pose, with restarts or by a search over one joint
    extends: panda-single
    solvers: ["dls:restarts=100", "lm:restarts=100", "halley:restarts=100", analytic-7r, auto]
  - name: leg-single
    description: A quadruped's foot placed by three joints, in one search
    extends: ur5-single
    rig: leg
    goals: {match: position}
    solvers: [ccd, fabrik, jt, dls, lm, pinv, svd-dls, sdls, halley]
  - name: leg-restarts
    description: A quadruped's foot placed by three joints, with restarts or in closed form
    extends: leg-single
    solvers: ["dls:restarts=100", "lm:restarts=100", analytic-3r, auto]
  - name: biped-single
    description: A humanoid robot with a fixed pelvis and poses for hands and feet, in one search
    rig: biped
    goals: {tip: [left_hand, right_hand, left_foot, right_foot], match: pose}
    targets: {from: poses, count: 1000}
    start: mid
    tolerance: {position: 0.1mm, rotation: 1e-4rad}
    solvers: [ccd, jt, dls, lm, sdls]
  - name: biped-restarts
    description: A humanoid robot with a fixed pelvis and poses for hands and feet, with restarts
    extends: biped-single
    solvers: ["dls:restarts=100", "lm:restarts=100", auto]

  # Tracking: each frame starts from the answer to the one before.
  - name: ur5-path
    description: The UR5 tracking smooth paths at 60 Hz
    rig: ur5
    goals: {match: pose}
    targets: {from: path, count: 10000, frames: 100}
    solvers: [dls, lm, pinv, svd-dls, sdls, halley, analytic-6r, auto]
  - name: panda-path
    description: The Panda tracking smooth paths at 60 Hz
    extends: ur5-path
    rig: panda
    solvers: [dls, lm, pinv, svd-dls, sdls, halley, analytic-7r, auto]

  # Hard targets.
  - name: ur5-singular
    description: The UR5 sent to poses with a straight arm or a locked wrist, in one search
    extends: ur5-single
    targets: {from: singular, count: 2000}
  - name: ur5-singular-restarts
    description: The UR5 sent to singular poses, with restarts or in closed form
    extends: ur5-restarts
    targets: {from: singular, count: 2000}
  - name: panda-singular
    description: The Panda sent to poses with a straight arm or aligned axes, in one search
    extends: ur5-singular
    rig: panda
  - name: ur5-beyond
    description: The UR5 sent to points out of reach, scored by the excess over the least error
    extends: ur5-single
    goals: {match: position}
    targets: {from: beyond, count: 2000}
  - name: panda-beyond
    description: The Panda sent to points out of reach, scored by the excess over the least error
    extends: ur5-beyond
    rig: panda
