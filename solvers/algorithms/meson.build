subdir('characters')
subdir('arms')
