listed = {
  'test_lists.c': {},
  'test_text.c': {},
  'test_system.c': {},
}
