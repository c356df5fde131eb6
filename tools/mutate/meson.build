tool_sources += files('mutants.c', 'score.c', 'sites.c', 'trial.c')
