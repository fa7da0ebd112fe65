# cuRobo's benchmark of collision-free IK, on your copy of one of its robots and its table:
#
#     ikbench run scenarios/examples/curobo.yaml --rig franka.yml --scene collision_table.yml
#
# The robot's file gives the URDF, the base, the tips, the spheres and the pairs to leave out.
version: 1
name: curobo
description: cuRobo's protocol, with the tips of collision-free Halton poses as targets
rig: franka.yml
collisions: {scene: collision_table.yml, self: true}
targets: {from: poses, sequence: halton, count: 500, seed: 1}   # its five batches of 100
tolerance: {position: 5mm, rotation: 0.05rad}
solvers: [auto]
