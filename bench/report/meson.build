bench_sources += files('arena.c', 'gnuplot.c', 'report.c', 'statistics.c', 'words.c',
  'content/findings.c', 'content/run_tables.c', 'content/scenario_tables.c', 'data/metrics.c',
  'data/query.c', 'data/ranking.c', 'data/results.c', 'data/selection.c', 'data/timings.c',
  'data/verdicts.c', 'output/files.c', 'output/table.c', 'output/terminal.c')
