// Takes the steps that the address lists, and reports what the page shows after each.
// A step is the name of a key, `find:TEXT` or `click:SELECTOR`. `causes` lists the events that are
// marked as causes, `heads` the columns in sight, `nodes` counts the parts of the diagram, and
// `seconds` is the time since the page was opened.
addEventListener('load', () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const text = selector => document.querySelector(selector).textContent;
  const press = key =>
    document.activeElement.dispatchEvent(
      new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true}),
    );
  const numbers = part =>
    all(`.${part}[data-event]`)
      .map(row => row.dataset.event)
      .join(' ');

  function take(step) {
    const [verb, argument] = step.split(/:(.*)/);
    if (verb === 'causes')
      return view.trace.events
        .filter(event => view.focus.past[event.index])
        .map(event => event.number)
        .join(' ');
    if (verb === 'heads')
      return all('.head .name')
        .map(name => name.textContent)
        .join(', ');
    if (verb === 'nodes') return all('#diagram *').length;
    if (verb === 'seconds') return (performance.now() / 1000).toFixed(2);
    if (verb === 'find') {
      press('/');
      document.activeElement.value = argument;
      ['Enter', 'Escape'].forEach(press);
    } else if (verb === 'click') {
      all(argument)[0].dispatchEvent(new MouseEvent('click', {bubbles: true}));
    } else {
      press(step);
    }
    return [
      text('#position'),
      text('[aria-pressed=true]'),
      `at ${parseInt(text('#detail'))}`,
      `fault ${numbers('fault')}`.trim(),
      all('.selected').length === 1 ? '' : 'out of sight',
      verb === 'find' && text('#matches'),
      document.documentElement.className,
    ]
      .filter(Boolean)
      .join(' | ');
  }

  const steps = decodeURIComponent(location.search.slice(1)).split(',');
  const lines = steps.map(step => `${step}: ${take(step)}`.trim());
  document.body.append(html('pre', {id: 'steps'}, ['.', ...lines, ''].join('\n')));
});
