foreach layer : ['support', 'spirv', 'ir', 'analysis', 'binary', 'text', 'exec', 'transform', 'driver']
  subdir(layer)
endforeach
subdir('analysis/pressure')
