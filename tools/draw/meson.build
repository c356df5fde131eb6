tool_sources += files('dot.c', 'flow.c', 'graphviz.c', 'labels.c', 'spec.c', 'states.c')
