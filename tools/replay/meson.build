tool_sources += files('launch.c')
