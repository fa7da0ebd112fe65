foreach folder : ['rigs', 'suites', 'distance', 'formats', 'settings', 'characters', 'loader']
  subdir(folder)
endforeach
