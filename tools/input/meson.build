import_sources = files('from_json.c', 'import.c', 'import_event.c', 'line_source.c', 'vocabulary.c')
tool_sources += import_sources
tool_sources += files('follow.c', 'path.c', 'trace_file.c', 'trace_list.c')
