listed = {
  'test_summary.py': {},
  'test_ranking.py': {},
  'test_figures.py': {},
  'test_compare.py': {},
  'test_browser.py': {'suite': 'browser'},
}
