foreach folder : ['rigs', 'suites', 'formats', 'settings', 'characters', 'loader']
  subdir(folder)
endforeach
