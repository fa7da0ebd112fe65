listed = {'test_shapes.c': {}}
