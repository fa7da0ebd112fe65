version: 1
description: IK as animation, games and VR use it, on the built-in humanoid or on any --rig

defaults:
  rig: humanoid
  targets: {from: clip, count: 3840, seed: 1}
  tolerance: {position: 1mm, rotation: 0.01rad}
  solvers: [ccd, fabrik, dls, lm, pbik, composed]

scenarios:
  - name: limb-pole
    description: An arm follows a wandering hand, with its elbow towards a pole
    character: {motion: reach}
    base: left_clavicle
    goals:
      - {tip: left_hand, match: position, pole: true}
    solvers: [two-bone, ccd, fabrik, dls, lm, pbik]

  - name: look-at
    description: The spine, neck and head turn to watch a moving point, with an up vector
    character: {motion: look}
    base: hips
    goals:
      - {tip: head, match: aim, pole: true}
    solvers: [aim, ccd, fabrik, dls, lm]

  - humanoid

  - name: humanoid-walk
    description: Hands, feet and head of a walk, each frame solved from the one before
    character: {motion: walk}
    goals:
      - {tip: left_hand, match: pose}
      - {tip: right_hand, match: pose}
      - {tip: left_foot, match: pose}
      - {tip: right_foot, match: pose}
      - {tip: head, match: pose}

  - name: stairs
    description: Feet roll from heel to toe on steps and uneven ground, under a lowered pelvis
    character: {motion: walk, ground: mixed}
    goals:
      - {tip: hips, match: pose}
      - {tip: left_foot, match: pose, pole: true}
      - {tip: right_foot, match: pose, pole: true}

  - name: table-lean
    description: Hands stay on a table while the body sways, blending from FK to IK and back
    character:
      motion: lean
      spaces:
        - {at: 0.2, goal: left_hand, space: world}
        - {at: 0.2, goal: right_hand, space: world}
      blend:
        - {at: 0.2, weight: 0}
        - {at: 0.3, weight: 1}
        - {at: 0.7, weight: 1}
        - {at: 0.8, weight: 0}
    goals:
      - {tip: hips, match: pose}
      - {tip: head, match: pose}
      - {tip: left_hand, match: pose, pole: true}
      - {tip: right_hand, match: pose, pole: true}

  - name: hand-off
    description: A hand follows a moving prop, then the chest, then the world, and is let go
    character:
      motion: hold
      spaces:
        - {at: 0.1, goal: left_hand, space: prop}
        - {at: 0.45, goal: left_hand, space: chest}
        - {at: 0.6, goal: left_hand, space: world}
        - {at: 0.75, goal: left_hand, space: free}
    base: left_clavicle
    goals:
      - {tip: left_hand, match: pose, pole: true}
    solvers: [limb, ccd, fabrik, dls, lm, pbik]

  - name: twist-circle
    description: A hand circles 100 times, each frame solved from the one before
    character: {motion: circle}
    base: left_clavicle
    goals:
      - {tip: left_hand, match: position}
    targets: {from: clip, count: 19208, seed: 1}
    solvers: [two-bone, ccd, fabrik, dls, lm]

  - name: vr-3-point
    description: The upper body rebuilt from a headset and two controllers
    character: {motion: play, start: standing}
    goals:
      - {tip: head, match: pose}
      - {tip: left_hand, match: pose}
      - {tip: right_hand, match: pose}

  - name: vr-6-point
    description: The body rebuilt from a headset, two controllers, and trackers on hips and feet
    character: {motion: play, start: standing}
    goals:
      - {tip: head, match: pose}
      - {tip: left_hand, match: pose}
      - {tip: right_hand, match: pose}
      - {tip: hips, match: pose}
      - {tip: left_foot, match: pose}
      - {tip: right_foot, match: pose}

  - name: vr-3-point-noisy
    extends: vr-3-point
    description: The same three trackers, with noise of 1 mm and 0.2 degrees
    character: {motion: play, start: standing, noise: {position: 1mm, rotation: 0.2deg}}
