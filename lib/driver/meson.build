sprv_sources += files()
