// Writes the words around the diagram: the verdict, the findings and the selected event.

function countFindings(trace, isViolation) {
  return trace.places
    .filter(place => place.isViolation === isViolation)
    .reduce((sum, place) => sum + place.count, 0);
}

function caveatsOf(trace) {
  const unlisted = countFindings(trace, true) + countFindings(trace, false) - trace.findings.length;
  const kept = trace.findings.length
    ? 'each finding with its surroundings and latest causes, '
    : '';
  return [
    trace.doubt && `${trace.doubt[0].toUpperCase()}${trace.doubt.slice(1)}.`,
    trace.isFiltered &&
      'Only the events that passed the filters are here, so causes may be missing.',
    trace.omittedCount &&
      `This page leaves out ${counted(trace.omittedCount, 'event')}. It keeps ` +
        `${kept}the start and the end; vedette show --html --range gives any other part.`,
    unlisted && `This page counts, but does not list, ${counted(unlisted, 'more finding')}.`,
  ].filter(Boolean);
}

function writeSummary(trace) {
  const violations = countFindings(trace, true);
  const verdict = violations ? counted(violations, 'violation') : (trace.verdict ?? 'not checked');
  document.title = `${trace.name}: ${verdict}`;
  fill(byId('name'), trace.name);
  fill(furnish(byId('verdict'), {class: trace.verdict ?? false}, []), verdict);
  fill(
    byId('census'),
    counted(trace.eventCount, 'event'),
    trace.specFile ? `, checked against ${trace.specFile}` : '; --spec FILE.vd checks them',
  );
  const caveats = caveatsOf(trace);
  fill(byId('caveats'), caveats.join(' '));
  byId('caveats').hidden = caveats.length === 0;
  byId('panel').hidden = trace.findings.length === 0;
}

// The comment above the spec says what it is for, so it is set as prose.
function sourceOf({source, file, line}) {
  const commentMark = /^\s*\/\/\s*/;
  const start = source.findIndex(([, text]) => !commentMark.test(text));
  if (start < 0) return [];
  const purpose = source
    .slice(0, start)
    .map(([, text]) => text.replace(commentMark, ''))
    .join(' ');
  const lines = source
    .slice(start)
    .map(([number, text], i, all) =>
      html(
        'div',
        {
          class: classes(
            'line',
            number === line && 'fault',
            all[i - 1]?.[0] < number - 1 && 'apart',
          ),
        },
        html('span', {}, String(number)),
        html('span', {}, text),
      ),
    );
  return [
    html('h3', {}, `${file}, line ${line}`),
    purpose && html('p', {class: 'purpose'}, purpose),
    html('div', {class: 'source'}, lines),
  ];
}

// Splits at the commas that are in no brackets and no string.
function itemsOf(list) {
  const items = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/"(?:[^"\\]|\\.)*"|, |./g)) {
    depth += '([{'.includes(token) - ')]}'.includes(token);
    if (token === ', ' && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items;
}

function blameOf({blame, actor}) {
  const culprit = actor ?? 'the program';
  return blame && (blame === 'environment' ? `the environment of ${culprit}` : culprit);
}

function historyEntry(view, finding, {event: number, text}, actions) {
  const event = eventNumbered(view.trace, number);
  const part = event && view.focus.story.get(event);
  return html(
    'button',
    {class: classes('entry', part), disabled: !event && '', click: () => actions.jump(event)},
    html('span', {}, String(number)),
    html('span', {}, text),
  );
}

function writeFinding(view, actions) {
  const {finding, subject} = view.focus;
  const {headline, failed} = headlineOf(finding);
  const facts = Object.entries({
    Failed: failed,
    Key: finding.key,
    Values: finding.values && itemsOf(finding.values).map(item => html('div', {}, item)),
    Expected: finding.expected,
    Blame: blameOf(finding),
    Opened: finding.since && `at event ${finding.since}`,
    Found: finding.event && `${finding.since ? 'after' : 'at'} event ${finding.event}`,
  }).filter(([, value]) => value);
  byId('finding').className = finding.isViolation ? 'violation' : 'doubt';
  fill(
    byId('finding'),
    html('h2', {}, headline),
    html(
      'dl',
      {},
      facts.flatMap(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]),
    ),
    !subject && finding.event > 0 && html('p', {}, 'Its event is not on this page.'),
    sourceOf(finding),
    finding.history.length > 0 && html('h3', {}, 'What the spec saw last'),
    finding.history.map(entry => historyEntry(view, finding, entry, actions)),
  );
}

function writeFindings({trace}, actions) {
  const entry = (finding, index) =>
    html(
      'button',
      {class: 'entry', click: () => actions.explainFinding(index)},
      html('span', {}, String(finding.event)),
      html('span', {}, shortened(summaryOf(finding), 120)),
    );
  const unlisted = trace.places.map((place, index) => {
    const listed = trace.findings.filter(finding => finding.place === index);
    return (
      place.count > listed.length &&
      html(
        'p',
        {},
        `${grouped(place.count - listed.length)} more of ${titleOf(listed[0])} ` +
          `(${listed[0].kind}) at line ${listed[0].line} are not listed.`,
      )
    );
  });
  fill(
    byId('findings'),
    html('h3', {}, 'All findings, by event'),
    trace.findings.map(entry),
    unlisted,
  );
  byId('findings').hidden = trace.findings.length < 2;
}

function writePanel(view, actions) {
  const {trace, focus, findingIndex} = view;
  const finding = focus?.finding;
  byId('finding').hidden = !finding;
  byId('previous').disabled = byId('next').disabled = Boolean(finding) && trace.findings.length < 2;
  byId('findings')
    .querySelectorAll('.entry')
    .forEach((entry, index) =>
      entry.toggleAttribute('aria-current', Boolean(finding) && index === findingIndex),
    );
  fill(
    byId('position'),
    finding
      ? `${finding.isViolation ? 'Violation' : 'Unsettled'} ${findingIndex + 1} of ${trace.findings.length}`
      : focus
        ? `The causes of event ${focus.subject.number}`
        : 'The whole run',
  );
  if (finding) writeFinding(view, actions);
}

function writeScope({focus, scope, rows}) {
  for (const button of document.querySelectorAll('[data-scope]')) {
    button.setAttribute('aria-pressed', button.dataset.scope === scope);
    button.disabled = !focus && button.dataset.scope !== 'all';
  }
  const count = rows.reduce((sum, row) => sum + Boolean(row.event), 0);
  fill(
    byId('shown'),
    `${counted(count, 'event')} drawn`,
    !focus && '. Double-click one, or press Enter, to mark its causes.',
  );
  for (const key of document.querySelector('.legend').children)
    key.hidden =
      !focus ||
      (!focus.finding && key.matches('.seen')) ||
      (!focus.finding?.isViolation && key.matches('.fault')) ||
      (scope !== 'all' && key.matches('.unrelated'));
}

function writeDetail({selected}) {
  if (!selected) return fill(byId('detail'));
  const cause = directCause(selected);
  const notes = [
    selected.time >= 0 && `about ${(selected.time / 1000).toFixed(3)} s into the run`,
    cause && `caused by event ${cause.number}`,
    selected.taking &&
      `${selected.taking.verb === 'drop' ? 'dropped' : 'handled'} ` +
        `at event ${selected.taking.number}`,
  ];
  fill(
    byId('detail'),
    `${selected.number}  ${describe(selected)}`,
    html('div', {}, notes.filter(Boolean).join(' · ')),
  );
}
