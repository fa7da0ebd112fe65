version: 1
description: IK as engines run it, correcting the animated pose, on the built-in humanoid or any --rig

defaults:
  rig: humanoid
  targets: {from: clip, count: 3840, seed: 1}
  tolerance: {position: 1mm, rotation: 0.01rad}

scenarios:
  - name: foot-ik
    description: A flat-ground walk played over terrain, with the pelvis lowered and IK on each leg
    character: {motion: walk, ground: mixed, hinges: true, feet: {reach: 1.01}}
    start: animation
    goals:
      - {tip: feet, pole: true}
    solvers: [two-bone, "two-bone:soften=0.05", ccd, fabrik, dls, lm, pbik]

  - name: foot-lock
    description: A capture cleaned by pinning its planted feet
    character: {motion: walk, hinges: true, feet: {lock: true}}
    start: animation
    goals:
      - {tip: feet, pole: true}
    solvers: [two-bone, ccd, fabrik, dls, lm, pbik]

  - name: vr-3-point-legs
    description: The whole body from a headset and two controllers, on legs that step by themselves
    character: {motion: play, start: standing, legs: stepping}
    goals:
      - {tip: [head, left_hand, right_hand], match: pose}
      - {tip: [left_foot, right_foot], match: pose, pole: true}
    solvers: [ccd, fabrik, dls, lm, pbik, composed]
