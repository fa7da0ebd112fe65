sources = files('answer_table.c', 'contact.c', 'curvature.c', 'dense_equations.c',
  'descent.c', 'goal_error.c',
  'joints.c', 'judge.c', 'model.c',
  'normal_equations.c', 'posture.c', 'reach_proof.c', 'reach_search.c', 'rounding.c', 'weights.c',
  'motion/anatomy.c', 'motion/feet.c', 'motion/figures.c', 'motion/joints.c',
  'lists.c', 'motion/manipulability.c', 'motion/paths.c',
  'motion/replay.c', 'motion/sketch.c')
sources += files('motion/close_up.c', 'motion/drawing.c', 'motion/events.c')
folders += {'judge': sources}
