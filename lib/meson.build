foreach layer : ['support', 'spirv', 'ir', 'analysis', 'binary', 'text', 'exec', 'transform', 'driver']
  subdir(layer)
endforeach
subdir('analysis/pressure')
subdir('analysis/loops')
subdir('transform/loops')
