# Both forms of a method have the same budget of iterations. On rigs about a metre long, the
# textbook transpose weighs rotations as ours does.
version: 1
description: The solver families on rigs from two bones to a humanoid, in about a minute
defaults:
  solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik, "jt:textbook=on", jt,
            "dls:textbook=on", dls, lm]
scenarios:
  - name: two-bone
    description: A limb with a ball shoulder and a hinge elbow
    rig: {two-bone: {upper: 0.30, lower: 0.26, elbow: [0, 160deg]}}
    goals: [{tip: tip, match: position}]
    targets: {from: poses, count: 2000}
    start: mid
    tolerance: {position: 0.001 reach}
    solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik, "jt:textbook=on", jt,
              "dls:textbook=on", dls, lm, two-bone]

  - name: chain-10
    description: Ten unit bones on free ball joints, from straight to a point in the reach ball
    rig: {chain: {bones: 10}}
    goals: [{tip: tip, match: position}]
    targets: {from: ball, count: 2000}
    start: rest
    tolerance: {position: 0.001 reach}
    series: {name: chain-length, axis: bones}

  - name: chain-tight
    description: Eight bones on balls and hinges limited to 45 degrees, with a pose goal
    rig: {chain: {bones: 8, joint: mixed, limit: 45deg}}
    goals: [{tip: tip, match: pose}]
    targets: {from: poses, count: 500}
    start: rest
    tolerance: {position: 0.001 reach, rotation: 0.01rad}
    solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik, "jt:textbook=on", jt,
              "dls:textbook=on", dls, lm, "lm:restarts=100"]

  - name: ur5
    description: The UR5 arm, from its mid-range pose to the poses of random joint values
    rig: ur5
    goals: [{tip: tool0, match: pose}]
    targets: {from: poses, count: 1000}
    start: mid
    tolerance: {position: 0.01mm, rotation: 1e-5rad}
    solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik,
              "JT=jt:textbook=on,rotation=0.1", jt, "dls:textbook=on", dls, lm, "dls:restarts=100",
              "lm:restarts=100", analytic-6r]

  - name: panda
    description: The Panda arm, from its mid-range pose to the poses of random joint values
    extends: ur5
    rig: panda
    goals: [{tip: panda_link8, match: pose}]
    solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik,
              "JT=jt:textbook=on,rotation=0.1", jt, "dls:textbook=on", dls, lm, "dls:restarts=100",
              "lm:restarts=100", analytic-7r]

  - name: humanoid
    description: A humanoid with a pinned pelvis and anatomical limits; hands, feet and head
    rig: humanoid
    character: {}
    base: hips
    goals: [{tip: [left_hand, right_hand, left_foot, right_foot, head], match: pose}]
    targets: {from: poses, count: 200}
    start: mid
    tolerance: {position: 1mm, rotation: 0.01rad}
    solvers: ["ccd:textbook=on", ccd, "fabrik:textbook=on", fabrik,
              "JT=jt:textbook=on,rotation=0.1", jt, "dls:textbook=on", dls, lm, "lm:restarts=20"]

  # The rest of the series, in fewer builds.
  - {name: chain-3, extends: chain-10, description: Like chain-10 with 3 bones,
     rig: {chain: {bones: 3}}, targets: {count: 1000}, isa: best, threads: 1}
  - {name: chain-30, extends: chain-10, description: Like chain-10 with 30 bones,
     rig: {chain: {bones: 30}}, targets: {count: 300}, isa: best, threads: 1}
  - {name: chain-100, extends: chain-10, description: Like chain-10 with 100 bones,
     rig: {chain: {bones: 100}}, targets: {count: 100}, isa: best, threads: 1}
