# Filtering checks each answer and restarts; the term pushes clear while solving. Both forms of a
# method have the same budget of iterations and restarts.
version: 1
description: Arms at tables, shelves and cages, self-collision, and a ladder of ever tighter gaps

defaults:
  rig: panda
  goals: [{tip: panda_link8, match: pose}]
  targets: {from: poses, count: 1000}
  start: mid
  tolerance: {position: 0.01mm, rotation: 1e-5rad}
  solvers: ["LM+ filtering=lm:restarts=30,avoid=off", "LM+ with term=lm:restarts=30,avoid=on",
            "DLS+ filtering=dls:restarts=30,avoid=off", "DLS+ with term=dls:restarts=30,avoid=on", auto]
  isa: best
  precision: f32
  threads: 1

scenarios:
  - name: panda-table
    description: The Panda reaches down to a workpiece among cans and cartons on a table
    collisions: {generate: {scene: table, gap: 3cm}}

  - name: panda-shelf
    description: The Panda reaches between two shelves, among cans
    collisions: {generate: {scene: shelf, gap: 3cm}}

  - name: ur5-shelf
    description: The UR5, whose solutions are few and apart, reaches between two shelves
    extends: panda-shelf
    rig: ur5
    goals: [{tip: tool0, match: pose}]

  - name: panda-self
    description: The Panda, folded to within 2 cm of itself
    collisions: {generate: {scene: self, gap: 2cm}}

  - name: humanoid-arms
    description: A humanoid places both hands, with an arm close to its body or to the other arm
    rig: humanoid
    character: {}
    base: hips
    goals: [{tip: [left_hand, right_hand], match: position}]
    tolerance: {position: 1mm, rotation: 0.01rad}
    collisions: {generate: {scene: self, gap: 2cm}}

  - name: cage-100mm
    description: The Panda reaches into a cage, between four bars at this gap from a known answer
    collisions: {generate: {scene: cage, gap: 100mm}}
    series: {name: cage, axis: gap}
  - {name: cage-30mm, extends: cage-100mm, collisions: {generate: {gap: 30mm}}}
  - {name: cage-10mm, extends: cage-100mm, collisions: {generate: {gap: 10mm}}}
  - {name: cage-3mm, extends: cage-100mm, collisions: {generate: {gap: 3mm}}}
  - {name: cage-1mm, extends: cage-100mm, collisions: {generate: {gap: 1mm}}}
