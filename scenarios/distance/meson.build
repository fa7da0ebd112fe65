folders += {'distance': files('clearance.c', 'polynomial.c', 'separation.c', 'solid.c')}
