# No real machine: the usual layout of an industrial arm, with offsets at the shoulder and elbow.
version: 1
description: An industrial arm of six hinges with a spherical wrist
unit: m
joints:
  - {name: base_link, type: fixed}
  - {name: joint1, type: hinge, axis: z, limits: [-170deg, 170deg], position: [0, 0, 0.45]}
  - {name: joint2, type: hinge, axis: y, limits: [-90deg, 130deg], position: [0.15, 0, 0]}
  - {name: joint3, type: hinge, axis: y, limits: [-160deg, 70deg], position: [0, 0, 0.6]}
  - {name: joint4, type: hinge, axis: x, limits: [-190deg, 190deg], position: [0.2, 0, 0.12]}
  - {name: joint5, type: hinge, axis: y, limits: [-125deg, 125deg], position: [0.44, 0, 0]}
  - {name: joint6, type: hinge, axis: x, limits: [-360deg, 360deg], position: [0.1, 0, 0]}
  - {name: tool0, type: fixed, rotation: [0, 90deg, 0]}
