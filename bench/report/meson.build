bench_sources += files('compare.c', 'gnuplot.c', 'region.c', 'report.c', 'statistics.c', 'words.c',
  'charts/chart.c', 'charts/layout.c', 'charts/lettering.c', 'charts/points.c', 'charts/scale.c',
  'charts/script.c', 'compare/changes.c', 'compare/contents.c', 'content/contents.c',
  'content/findings.c', 'content/methods.c', 'content/run_tables.c', 'content/scenario_tables.c',
  'data/metrics.c', 'data/noise.c', 'data/query.c', 'data/ranking.c', 'data/results.c',
  'data/selection.c', 'data/timings.c', 'data/verdicts.c', 'figures/convergence.c',
  'figures/hardware.c', 'figures/motion.c', 'figures/parts.c', 'figures/quality.c',
  'figures/scaling.c', 'figures/speed.c', 'figures/sweeps.c', 'output/document.c', 'output/files.c',
  'output/formats.c', 'output/html.c', 'output/json.c', 'output/latex.c', 'output/markdown.c',
  'output/table.c', 'output/terminal.c')
bench_sources += custom_target(output: 'page_files.c', command: embed,
  input: files('output/page.css', 'output/page.js'))
