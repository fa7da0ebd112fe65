version: 1
description: Cost against size, from 2 to 1,000 bones and from 1 to 32 goals
defaults:
  start: rest
  tolerance: {position: 0.001 reach}
  goals: {match: position}
  solvers: [ccd, fabrik, jt, dls, lm]
scenarios:
  - name: bones-2
    description: A chain of unit bones on free ball joints, from straight to a point in the reach ball
    rig: {chain: {bones: 2}}
    targets: {from: ball, count: 2000}
    series: {name: bones, axis: bones}
  - {name: bones-5, extends: bones-2, rig: {chain: {bones: 5}}, targets: {count: 2000}}
  - {name: bones-10, extends: bones-2, rig: {chain: {bones: 10}}, targets: {count: 2000}}
  - {name: bones-20, extends: bones-2, rig: {chain: {bones: 20}}, targets: {count: 1000}}
  - {name: bones-50, extends: bones-2, rig: {chain: {bones: 50}}, targets: {count: 500}}
  - {name: bones-100, extends: bones-2, rig: {chain: {bones: 100}}, targets: {count: 256}}
  - {name: bones-200, extends: bones-2, rig: {chain: {bones: 200}}, targets: {count: 128}}
  - {name: bones-500, extends: bones-2, rig: {chain: {bones: 500}}, targets: {count: 64}}
  - {name: bones-1000, extends: bones-2, rig: {chain: {bones: 1000}}, targets: {count: 64}}

  - name: goals-1
    description: A trunk of three bones with a branch of four for each goal, on free ball joints
    rig: {tree: {branches: 1}}
    targets: {from: poses, count: 1000}
    series: {name: goals, axis: goals}
  - {name: goals-2, extends: goals-1, rig: {tree: {branches: 2}}, targets: {count: 1000}}
  - {name: goals-4, extends: goals-1, rig: {tree: {branches: 4}}, targets: {count: 500}}
  - {name: goals-8, extends: goals-1, rig: {tree: {branches: 8}}, targets: {count: 256}}
  - {name: goals-16, extends: goals-1, rig: {tree: {branches: 16}}, targets: {count: 128}}
  - {name: goals-32, extends: goals-1, rig: {tree: {branches: 32}}, targets: {count: 64}}
