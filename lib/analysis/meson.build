sprv_sources += files(
  'block_order.cpp',
  'call_graph.cpp',
  'constructs.cpp',
  'dominators.cpp',
  'effects.cpp',
  'invariance.cpp',
  'loop_forest.cpp',
  'reachability.cpp',
  'verifier.cpp',
  'verify_declarations.cpp',
  'verify_structure.cpp',
  'verify_types.cpp',
)
