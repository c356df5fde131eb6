spin = find_program('spin', required: get_option('tests'), disabler: true)
foreach model, faults : {
  'mailbox': ['FAULT_NO_LAST_LOOK_AT_SIGNALS', 'FAULT_PARKS_WITH_A_SIGNAL', 'FAULT_STAYS_PARKED'],
  'parking': [
    'FAULT_NO_ALARM_CLOCK',
    'FAULT_NO_BELL',
    'FAULT_NO_LISTENER',
    'FAULT_NO_SECOND_LOOK_AT_SHARED',
    'FAULT_NO_STEALING',
    'FAULT_NO_SUCCESSOR',
  ],
}
  test(
    model,
    find_program('check.sh'),
    args: [files(model + '.pml'), faults],
    env: {'SPIN': spin.full_path()},
    suite: 'spin',
    timeout: 300,
  )
endforeach
