# From Universal Robots' Denavit-Hartenberg parameters and joint speeds for the UR5:
#   d = 0.089159, 0, 0, 0.10915, 0.09465, 0.0823 and a = 0, -0.425, -0.39225, 0, 0, 0.
# Names, the base frame (half a turn from the maker's) and the elbow's limit are those that ROS uses.
version: 1
description: Universal Robots UR5, six joints with three parallel axes
unit: m
joints:
  - {name: base_link, type: fixed}
  - {name: shoulder_pan_joint, link: shoulder_link, type: hinge, axis: z, limits: [-360deg, 360deg],
     position: [0, 0, 0.089159], rotation: [0, 0, 180deg], max_speed: 180deg}
  - {name: shoulder_lift_joint, link: upper_arm_link, type: hinge, axis: z,
     limits: [-360deg, 360deg], rotation: [90deg, 0, 0], max_speed: 180deg}
  - {name: elbow_joint, link: forearm_link, type: hinge, axis: z, limits: [-180deg, 180deg],
     position: [-0.425, 0, 0], max_speed: 180deg}
  - {name: wrist_1_joint, link: wrist_1_link, type: hinge, axis: z, limits: [-360deg, 360deg],
     position: [-0.39225, 0, 0.10915], max_speed: 180deg}
  - {name: wrist_2_joint, link: wrist_2_link, type: hinge, axis: z, limits: [-360deg, 360deg],
     position: [0, -0.09465, 0], rotation: [90deg, 0, 0], max_speed: 180deg}
  - {name: wrist_3_joint, link: wrist_3_link, type: hinge, axis: z, limits: [-360deg, 360deg],
     position: [0, 0.0823, 0], rotation: [-90deg, 0, 0], max_speed: 180deg}
  - {name: tool0, type: fixed}

# Our own rough model of the arm, for benchmarks and not for driving a real one.
shapes:
  shoulder_link: {type: capsule, radius: 0.06, from: [0, 0, -0.025], to: [0, 0, 0.01]}
  upper_arm_link: {type: capsule, radius: 0.055, from: [0, 0, 0.136], to: [-0.425, 0, 0.136]}
  forearm_link: {type: capsule, radius: 0.045, from: [0, 0, 0.016], to: [-0.39225, 0, 0.016]}
  wrist_1_link: {type: capsule, radius: 0.04, from: [0, 0.015, 0], to: [0, -0.03, 0]}
  wrist_2_link: {type: capsule, radius: 0.04, from: [0, -0.015, 0], to: [0, 0.02, 0]}
  wrist_3_link: {type: sphere, radius: 0.035, position: [0, 0, -0.035]}
