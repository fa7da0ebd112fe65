# The protocol of Haviland and Corke, "Manipulator Differential Kinematics", part 1.
version: 1
description: A published comparison of Newton-Raphson and three rules for damping, on the UR5
scenarios:
  - name: haviland-corke
    description: The UR5 without limits, from random starts, in one search of 500 iterations
    rig: ur5
    limits: false
    goals: [{tip: tool0, match: pose}]
    targets: {from: poses, count: 10000}
    start: random
    tolerance: {energy: 1e-6}
    precision: f64
    solvers:
      - "pinv:textbook=on,iterations=500"
      - "lm:damping=wampler,lambda=1e-4,iterations=500"
      - "lm:damping=chan,lambda=0.1,iterations=500"
      - "lm:damping=sugihara,lambda=1e-4,iterations=500"
