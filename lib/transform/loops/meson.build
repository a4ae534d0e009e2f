hot_sources += files(
  'fission_cut.cpp',
  'fusion_plan.cpp',
  'iteration_copier.cpp',
  'iteration_folder.cpp',
  'last_iteration.cpp',
  'loop_edit.cpp',
  'loop_memory.cpp',
  'region.cpp',
  'settle_branches.cpp',
  'statement_graph.cpp',
  'structure_jumps.cpp',
  'unroller.cpp',
)
