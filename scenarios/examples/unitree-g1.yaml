# Whole-body IK on the Unitree G1: a fixed pelvis, and full poses for both hands and both feet.
#
# The robot's file is not part of ikbench. Take g1_29dof_rev_1_0.urdf from Unitree's unitree_ros
# repository and put it beside this file, or name your copy:
#
#     ikbench run scenarios/examples/unitree-g1.yaml --rig path/to/g1.urdf
version: 1
name: unitree-g1
description: The Unitree G1 with a fixed pelvis, from its mid-range pose to four pose goals
rig: g1_29dof_rev_1_0.urdf
base: pelvis
goals:
  - tip: [left_rubber_hand, right_rubber_hand, left_ankle_roll_link, right_ankle_roll_link]
    match: pose
targets: {from: poses, count: 300, seed: 1}   # all four come from one pose within the limits
start: mid
tolerance: {position: 0.1mm, rotation: 1e-4rad}
solvers:                                      # up to 100 searches of 25 iterations
  - "lm:iterations=25,restarts=99,limbs=off"  # restarts the whole body
  - "lm:iterations=25,restarts=99"            # restarts only the limbs that failed
  - auto
