name: humanoid
rig: humanoid
base: Hips
goals: [{tip: [LeftHand, Head], match: pose}]
targets: {from: singular, count: 2}
start: random
