test('outside-logs', find_program('logs.sh'), args: vedette_command, timeout: 240)
test('outside-aut', find_program('aut.sh'), args: vedette_command)
