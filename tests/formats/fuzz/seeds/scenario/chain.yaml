version: 1
name: chain
rig: {chain: {bones: 4, joint: mixed, limit: 45deg}}
goals: [{tip: tip, match: position}]
targets: {from: ball, count: 20, seed: 3}
start: rest
tolerance: {position: 0.001 reach, rotation: 0.01rad}
solvers: &all [ccd, "lm:restarts=100"]
precision: f64
series: {name: chain-length, axis: bones}
