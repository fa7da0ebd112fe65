# No real machine: the layout of a collaborative arm whose last three axes do not meet.
version: 1
description: An arm of six hinges with an offset wrist, which has no closed form
unit: m
joints:
  - {name: base_link, type: fixed}
  - {name: joint1, type: hinge, axis: z, limits: [-180deg, 180deg], position: [0, 0, 0.22]}
  - {name: joint2, type: hinge, axis: y, limits: [-180deg, 180deg], position: [0, 0, 0]}
  - {name: joint3, type: hinge, axis: y, limits: [-165deg, 165deg], position: [0, 0.04, 0.58]}
  - {name: joint4, type: hinge, axis: x, limits: [-200deg, 200deg], position: [0.12, 0, 0]}
  - {name: joint5, type: hinge, axis: y, limits: [-180deg, 180deg], position: [0.38, -0.13, 0]}
  - {name: joint6, type: hinge, axis: x, limits: [-360deg, 360deg], position: [0.14, 0, 0]}
  - {name: tool0, type: fixed, rotation: [0, 90deg, 0]}
