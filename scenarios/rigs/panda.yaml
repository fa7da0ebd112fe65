# From Franka Emika's modified Denavit-Hartenberg parameters, joint limits and speeds for the Panda:
#   d = 0.333, 0, 0.316, 0, 0.384, 0, 0 and a = 0, 0, 0, 0.0825, -0.0825, 0, 0.088; flange 0.107.
version: 1
description: Franka Emika Panda, seven joints, to the flange
unit: m
joints:
  - {name: panda_link0, type: fixed}
  - {name: panda_joint1, link: panda_link1, type: hinge, axis: z, limits: [-2.8973, 2.8973],
     position: [0, 0, 0.333], max_speed: 2.175}
  - {name: panda_joint2, link: panda_link2, type: hinge, axis: z, limits: [-1.7628, 1.7628],
     rotation: [-90deg, 0, 0], max_speed: 2.175}
  - {name: panda_joint3, link: panda_link3, type: hinge, axis: z, limits: [-2.8973, 2.8973],
     position: [0, -0.316, 0], rotation: [90deg, 0, 0], max_speed: 2.175}
  - {name: panda_joint4, link: panda_link4, type: hinge, axis: z, limits: [-3.0718, -0.0698],
     position: [0.0825, 0, 0], rotation: [90deg, 0, 0], max_speed: 2.175}
  - {name: panda_joint5, link: panda_link5, type: hinge, axis: z, limits: [-2.8973, 2.8973],
     position: [-0.0825, 0.384, 0], rotation: [-90deg, 0, 0], max_speed: 2.61}
  - {name: panda_joint6, link: panda_link6, type: hinge, axis: z, limits: [-0.0175, 3.7525],
     rotation: [90deg, 0, 0], max_speed: 2.61}
  - {name: panda_joint7, link: panda_link7, type: hinge, axis: z, limits: [-2.8973, 2.8973],
     position: [0.088, 0, 0], rotation: [90deg, 0, 0], max_speed: 2.61}
  - {name: panda_joint8, link: panda_link8, type: fixed, position: [0, 0, 0.107]}

# Our own rough model of the arm, for benchmarks and not for driving a real one.
shapes:
  panda_link0: {type: capsule, radius: 0.08, from: [-0.04, 0, 0.085], to: [0, 0, 0.085]}
  panda_link1: {type: capsule, radius: 0.07, from: [0, 0, -0.15], to: [0, 0, 0]}
  panda_link2: {type: capsule, radius: 0.07, from: [0, 0, 0], to: [0, -0.16, 0]}
  panda_link3: {type: capsule, radius: 0.065, from: [0, 0, -0.11], to: [0.0825, 0, 0]}
  panda_link4: {type: capsule, radius: 0.065, from: [0, 0, 0], to: [-0.0825, 0.1, 0]}
  panda_link5: {type: capsule, radius: 0.055, from: [0, 0, -0.24], to: [0, 0.03, 0]}
  panda_link6: {type: capsule, radius: 0.05, from: [0, 0, 0], to: [0.088, 0, 0]}
  panda_link7: {type: capsule, radius: 0.045, from: [0, 0, 0], to: [0, 0, 0.062]}
disable: # besides adjacent links, those that meet across a short one
  - [panda_link0, panda_link2]
  - [panda_link1, panda_link3]
  - [panda_link2, panda_link4]
  - [panda_link3, panda_link5]
  - [panda_link5, panda_link7]
