# No real machine: the usual layout of a quadruped's left leg. X is forward, Y left and Z up.
version: 1
description: A quadruped's leg of three hinges
unit: m
joints:
  - {name: trunk, type: fixed}
  - {name: hip, type: hinge, axis: x, limits: [-50deg, 50deg], position: [0.22, 0.06, 0]}
  - {name: thigh, type: hinge, axis: y, limits: [-70deg, 190deg], position: [0, 0.09, 0]}
  - {name: calf, type: hinge, axis: y, limits: [-155deg, -35deg], position: [0, 0, -0.24]}
  - {name: foot, type: fixed, position: [0, 0, -0.25]}
