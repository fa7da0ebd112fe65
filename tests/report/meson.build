listed = {
  'test_reach_maps.py': {},
  'test_summary.py': {},
  'test_ranking.py': {},
  'test_conclusions.py': {},
  'test_coverage.c': {},
  'test_figures.py': {},
  'test_compare.py': {},
  'test_browser.py': {'suite': 'browser'},
}
