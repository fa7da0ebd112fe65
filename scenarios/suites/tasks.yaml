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
  - name: biped-foot-to-hand
    description: A humanoid robot that stands on its left foot and places its right hand
    rig: biped
    base: left_foot
    goals: {tip: right_hand, match: pose}
    targets: {from: poses, count: 1000}
    start: mid
    solvers: [ccd, dls, lm, "lm:restarts=100", auto]
