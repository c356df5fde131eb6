// Holds the state of the page, and changes it as the keys, the pointer and the address say.

const SCOPES = ['story', 'causes', 'all'];

const view = {
  trace: null,
  focus: null,
  findingIndex: 0,
  scope: 'all',
  selected: null,
  folds: makeFolds(),
  rows: [],
  columns: [],
  bands: [],
};

function redraw() {
  drawDiagram(view, actions);
  writeDetail(view);
}

// So that a reload, or a link, comes back to the same place. Browsers limit how often this may be
// done, so moving the selection alone does not do it.
function writeAddress() {
  const {focus, findingIndex, scope, selected} = view;
  const parts = {
    finding: focus?.finding && findingIndex + 1,
    explain: !focus?.finding && focus?.subject.number,
    show: scope,
    event: selected?.number,
  };
  const address = '#' + new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  try {
    history.replaceState(null, '', address);
  } catch {
    // Some viewers of attachments forbid it, and the page works without.
  }
}

function rearrange() {
  const {trace, focus, scope, selected, folds} = view;
  view.rows = chooseRows(trace, focus, scope, selected);
  Object.assign(view, arrangeColumns(trace.actors, view.rows, focus, folds));
  writeScope(view);
  const callout = view.rows.findIndex(row => row.callout && row.callout.finding === focus?.finding);
  scrollToRow(view, selected ? rowOf(view.rows, selected) : callout, true);
  redraw();
  writeAddress();
}

function setFocus(focus) {
  Object.assign(view, {focus, selected: focus.subject, folds: makeFolds()});
  writePanel(view, actions);
  rearrange();
}

function select(event) {
  view.selected = event;
  scrollToRow(view, rowOf(view.rows, event), false);
  redraw();
}

const hasRow = event => view.rows[rowOf(view.rows, event)]?.event === event;

// The component that folding would close next around the selected event, if there is one.
function enclosingComponent() {
  const column = view.selected?.actor.column;
  return view.bands.find(({first, last}) => first <= column && column <= last)?.actor;
}

const actions = {
  explainFinding(index) {
    const {findings} = view.trace;
    if (findings.length === 0) return;
    view.findingIndex = (index + findings.length) % findings.length;
    byId('panel').scrollTop = 0;
    setFocus(focusOnFinding(view.trace, findings[view.findingIndex]));
  },

  // From an event's causes, either way leads back to the finding that was left.
  nextFinding: step => actions.explainFinding(view.findingIndex + (view.focus?.finding ? step : 0)),

  explainEvent(event) {
    if (event) setFocus(focusOnEvent(view.trace, event));
  },

  explainNothing() {
    const selected = view.selected ?? view.trace.events[0];
    Object.assign(view, {focus: null, scope: 'all', selected});
    writePanel(view, actions);
    rearrange();
  },

  setScope(scope) {
    if (!view.focus && scope !== 'all') return;
    view.scope = scope;
    if (view.selected && !isShown(view.selected, view.focus, scope, null))
      view.selected = view.focus?.subject ?? view.selected;
    rearrange();
  },

  // Shows as much more as it takes to have the event among its neighbours.
  jump(event) {
    if (!event) return;
    if (hasRow(event) && partiesOf(event).every(actor => !view.columns[actor.column].hidden))
      return select(event);
    if (view.scope !== 'all' && !hasRow(event))
      view.scope = view.focus.past[event.index] ? 'causes' : 'all';
    view.selected = event;
    pinParties(view.folds, event);
    rearrange();
  },

  move(distance) {
    const {rows, selected} = view;
    const start = selected ? rowOf(rows, selected) : -Math.sign(distance);
    const goal = clamp(start + distance, 0, rows.length - 1);
    const ahead = Math.sign(distance);
    for (const way of [ahead, -ahead])
      for (let i = goal; rows[i]; i += way) if (rows[i].event) return select(rows[i].event);
  },

  fold(actor) {
    if (!actor) return;
    foldComponent(view.folds, actor);
    rearrange();
  },

  // With nothing folded in the column, it opens the nearest pool beside it.
  unfold(column) {
    const pool = view.columns.findLast(({pool, actor}) => pool && actor === column?.actor.parent);
    const folded = column?.hidden ? column : (pool ?? view.columns.find(({hidden}) => hidden));
    if (!folded) return;
    unfoldColumn(view.folds, folded);
    rearrange();
  },
};

function goToNumber(number) {
  const {trace} = view;
  const nearest = trace.events[Math.min(indexOfNumber(trace, number), trace.events.length - 1)];
  actions.jump(nearest);
  if (nearest?.number === number) return '';
  return number < 1 || number > trace.eventCount
    ? `there are only ${counted(trace.eventCount, 'event')}`
    : `event ${number} is not on this page`;
}

function findText(text, isBackwards) {
  const wanted = text.toLowerCase(),
    here = view.selected?.index ?? -1;
  const matches = view.trace.events.filter(event => describe(event).toLowerCase().includes(wanted));
  if (matches.length === 0) return 'no match';
  const after = lowerBound(matches, isBackwards ? here : here + 1, event => event.index);
  const place = (after - isBackwards + matches.length) % matches.length;
  actions.jump(matches[place]);
  return `${grouped(place + 1)} of ${grouped(matches.length)}`;
}

function search(isBackwards) {
  const query = byId('query').value.trim();
  const isNumber = /^\d[\d,]*$/.test(query);
  fill(
    byId('matches'),
    query &&
      (isNumber ? goToNumber(Number(query.replaceAll(',', ''))) : findText(query, isBackwards)),
  );
}

function beginSearch() {
  byId('query').focus();
  byId('query').select();
}

const toggleTheme = () => document.documentElement.classList.toggle('dark');
const rowsInSight = () => Math.max(Math.floor(byId('scroller').clientHeight / ROW_HEIGHT) - 5, 1);
const firstEffect = cause => cause && view.trace.events.find(event => directCause(event) === cause);
const unfoldSelected = () => actions.unfold(view.columns[view.selected?.actor.column]);

const KEYS = {
  n: () => actions.nextFinding(1),
  p: () => actions.nextFinding(-1),
  1: () => actions.setScope('story'),
  2: () => actions.setScope('causes'),
  3: () => actions.setScope('all'),
  j: () => actions.move(1),
  k: () => actions.move(-1),
  c: () => actions.jump(view.selected && directCause(view.selected)),
  e: () => actions.jump(firstEffect(view.selected)),
  t: toggleTheme,
  '-': () => actions.fold(enclosingComponent()),
  '+': unfoldSelected,
  '=': unfoldSelected,
  '/': beginSearch,
  '?': () => byId('help').showModal(),
};

// Elsewhere these keep their usual meaning.
const DIAGRAM_KEYS = {
  ArrowDown: KEYS.j,
  ArrowUp: KEYS.k,
  PageDown: () => actions.move(rowsInSight()),
  PageUp: () => actions.move(-rowsInSight()),
  Home: () => actions.move(-Infinity),
  End: () => actions.move(Infinity),
  Enter: () => actions.explainEvent(view.selected),
  Escape: actions.explainNothing,
};

function actionOfKey({key, shiftKey, target}) {
  if (target === byId('query'))
    return {Enter: () => search(shiftKey), Escape: () => byId('scroller').focus()}[key];
  const isInDiagram = target === byId('scroller') || target === document.body;
  return KEYS[key] ?? (isInDiagram ? DIAGRAM_KEYS[key] : undefined);
}

function onKey(press) {
  const isOurs = !press.ctrlKey && !press.metaKey && !press.altKey && !byId('help').open;
  const action = isOurs && actionOfKey(press);
  if (!action) return;
  press.preventDefault();
  action();
}

// A press redraws what is under it, so the browser would see no double click.
function onPress(pointer) {
  const row = pointer.target.closest('#diagram') && pointer.button === 0 && rowAt(view, pointer);
  if (!row) return;
  pointer.preventDefault();
  byId('scroller').focus();
  if (row.callout) actions.explainFinding(view.trace.findings.indexOf(row.callout.finding));
  else if (row.event) (pointer.detail > 1 ? actions.explainEvent : select)(row.event);
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const number = name => Math.trunc(Number(asked.get(name))) || 0;
  const subject = eventNumbered(view.trace, number('explain'));
  const {findings} = view.trace;

  // A filter may have left out the events of some findings, or of all.
  const first = findings.findIndex(({event, since}) => eventNumbered(view.trace, since ?? event));
  const index = findings[number('finding') - 1] ? number('finding') - 1 : first;
  view.scope = SCOPES.includes(asked.get('show')) ? asked.get('show') : 'story';
  if (subject) actions.explainEvent(subject);
  else if (index >= 0) actions.explainFinding(index);
  else actions.explainNothing();
  if (number('event')) fill(byId('matches'), goToNumber(number('event')));
}

function listen() {
  const on = (target, name, action) => target.addEventListener(name, action);
  on(document, 'keydown', onKey);
  on(window, 'hashchange', readAddress);
  on(byId('scroller'), 'scroll', () => drawDiagram(view, actions));
  on(byId('scroller'), 'mousedown', onPress);
  on(byId('search'), 'submit', submission => submission.preventDefault());
  on(byId('next'), 'click', KEYS.n);
  on(byId('previous'), 'click', KEYS.p);
  on(byId('theme'), 'click', toggleTheme);
  on(byId('ask'), 'click', KEYS['?']);
  for (const button of document.querySelectorAll('[data-scope]'))
    on(button, 'click', () => {
      actions.setScope(button.dataset.scope);
      byId('scroller').focus();
    });

  // Drawing may add or remove a scroll bar, and an observer must not resize what it observes.
  const drawSoon = () => requestAnimationFrame(() => drawDiagram(view, actions));
  new ResizeObserver(drawSoon).observe(byId('scroller'));
}

const darkness = matchMedia('(prefers-color-scheme: dark)');
const followTheme = () => document.documentElement.classList.toggle('dark', darkness.matches);
darkness.addEventListener('change', followTheme);
followTheme();

document.addEventListener('DOMContentLoaded', () => {
  view.trace = readTrace();
  writeSummary(view.trace);
  writeFindings(view, actions);
  readAddress();
  listen();
  byId('scroller').focus();
});
