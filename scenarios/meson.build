foreach folder : ['rigs', 'suites', 'distance', 'formats', 'settings', 'collisions', 'characters',
    'loader']
  subdir(folder)
endforeach
