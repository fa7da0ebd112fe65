# No real machine: the usual layout of a 1.4 m humanoid robot. X is forward, Y left and Z up.
version: 1
description: A humanoid robot of 29 hinges, with a waist, two arms and two legs
unit: m
joints:
  - {name: pelvis, type: fixed}
  - {name: waist_yaw, type: hinge, axis: z, limits: [-120deg, 120deg], position: [0, 0, 0.06]}
  - {name: waist_roll, type: hinge, axis: x, limits: [-25deg, 25deg], position: [0, 0, 0.05]}
  - {name: waist_pitch, type: hinge, axis: y, limits: [-25deg, 40deg]}

  - {name: left_shoulder_pitch, type: hinge, axis: y, limits: [-170deg, 90deg],
     parent: waist_pitch, position: [0, 0.11, 0.27]}
  - {name: left_shoulder_roll, type: hinge, axis: x, limits: [-20deg, 150deg],
     position: [0, 0.06, 0]}
  - {name: left_shoulder_yaw, type: hinge, axis: z, limits: [-120deg, 120deg],
     position: [0, 0, -0.1]}
  - {name: left_elbow, type: hinge, axis: y, limits: [-140deg, 0], position: [0.02, 0, -0.13]}
  - {name: left_wrist_yaw, type: hinge, axis: z, limits: [-120deg, 120deg],
     position: [-0.02, 0, -0.11]}
  - {name: left_wrist_pitch, type: hinge, axis: y, limits: [-80deg, 80deg], position: [0, 0, -0.09]}
  - {name: left_wrist_roll, type: hinge, axis: x, limits: [-80deg, 80deg], position: [0, 0, -0.03]}
  - {name: left_hand, type: fixed, position: [0, 0, -0.07]}

  - {name: right_shoulder_pitch, type: hinge, axis: y, limits: [-170deg, 90deg],
     parent: waist_pitch, position: [0, -0.11, 0.27]}
  - {name: right_shoulder_roll, type: hinge, axis: x, limits: [-150deg, 20deg],
     position: [0, -0.06, 0]}
  - {name: right_shoulder_yaw, type: hinge, axis: z, limits: [-120deg, 120deg],
     position: [0, 0, -0.1]}
  - {name: right_elbow, type: hinge, axis: y, limits: [-140deg, 0], position: [0.02, 0, -0.13]}
  - {name: right_wrist_yaw, type: hinge, axis: z, limits: [-120deg, 120deg],
     position: [-0.02, 0, -0.11]}
  - {name: right_wrist_pitch, type: hinge, axis: y, limits: [-80deg, 80deg],
     position: [0, 0, -0.09]}
  - {name: right_wrist_roll, type: hinge, axis: x, limits: [-80deg, 80deg], position: [0, 0, -0.03]}
  - {name: right_hand, type: fixed, position: [0, 0, -0.07]}

  - {name: left_hip_pitch, type: hinge, axis: y, limits: [-130deg, 60deg],
     parent: pelvis, position: [0, 0.06, -0.08]}
  - {name: left_hip_roll, type: hinge, axis: x, limits: [-25deg, 90deg], position: [0, 0.04, -0.02]}
  - {name: left_hip_yaw, type: hinge, axis: z, limits: [-90deg, 90deg], position: [0, 0, -0.12]}
  - {name: left_knee, type: hinge, axis: y, limits: [0, 150deg], position: [0, 0, -0.21]}
  - {name: left_ankle_pitch, type: hinge, axis: y, limits: [-50deg, 40deg], position: [0, 0, -0.32]}
  - {name: left_ankle_roll, type: hinge, axis: x, limits: [-20deg, 20deg], position: [0, 0, -0.02]}
  - {name: left_foot, type: fixed, position: [0, 0, -0.03]}

  - {name: right_hip_pitch, type: hinge, axis: y, limits: [-130deg, 60deg],
     parent: pelvis, position: [0, -0.06, -0.08]}
  - {name: right_hip_roll, type: hinge, axis: x, limits: [-90deg, 25deg],
     position: [0, -0.04, -0.02]}
  - {name: right_hip_yaw, type: hinge, axis: z, limits: [-90deg, 90deg], position: [0, 0, -0.12]}
  - {name: right_knee, type: hinge, axis: y, limits: [0, 150deg], position: [0, 0, -0.21]}
  - {name: right_ankle_pitch, type: hinge, axis: y, limits: [-50deg, 40deg],
     position: [0, 0, -0.32]}
  - {name: right_ankle_roll, type: hinge, axis: x, limits: [-20deg, 20deg], position: [0, 0, -0.02]}
  - {name: right_foot, type: fixed, position: [0, 0, -0.03]}

shapes:
  pelvis: {type: capsule, radius: 0.07, from: [0, -0.04, -0.01], to: [0, 0.04, -0.01]}
  waist_pitch:
    - {type: capsule, radius: 0.085, from: [0, 0, 0.08], to: [0, 0, 0.2]}
    - {type: capsule, radius: 0.055, from: [0, -0.06, 0.25], to: [0, 0.06, 0.25]}
    - {type: sphere, radius: 0.085, position: [0, 0, 0.41]} # the head
  left_shoulder_roll: {type: capsule, radius: 0.04, from: [0, 0, 0], to: [0, 0, -0.21]}
  left_elbow: {type: capsule, radius: 0.033, from: [0, 0, -0.02], to: [-0.02, 0, -0.18]}
  left_wrist_roll: {type: capsule, radius: 0.03, from: [0, 0, -0.02], to: [0, 0, -0.06]}
  left_hip_roll: {type: capsule, radius: 0.055, from: [0, 0, -0.03], to: [0, 0, -0.3]}
  left_knee: {type: capsule, radius: 0.045, from: [0, 0, -0.03], to: [0, 0, -0.28]}
  left_ankle_roll: {type: capsule, radius: 0.03, from: [-0.04, 0, 0], to: [0.11, 0, 0]}
  right_shoulder_roll: {type: capsule, radius: 0.04, from: [0, 0, 0], to: [0, 0, -0.21]}
  right_elbow: {type: capsule, radius: 0.033, from: [0, 0, -0.02], to: [-0.02, 0, -0.18]}
  right_wrist_roll: {type: capsule, radius: 0.03, from: [0, 0, -0.02], to: [0, 0, -0.06]}
  right_hip_roll: {type: capsule, radius: 0.055, from: [0, 0, -0.03], to: [0, 0, -0.3]}
  right_knee: {type: capsule, radius: 0.045, from: [0, 0, -0.03], to: [0, 0, -0.28]}
  right_ankle_roll: {type: capsule, radius: 0.03, from: [-0.04, 0, 0], to: [0.11, 0, 0]}
