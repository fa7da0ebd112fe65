# The package. The build tree holds a whole copy of it, which the program and the tests import.
python_package = []
subdir('ikbench')
