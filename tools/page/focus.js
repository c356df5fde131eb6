// A focus is a finding or an event that is being explained. It gives each event a part to play,
// and chooses the rows of the diagram.

const CHAIN_LENGTH = 10;
const SEQUEL_LENGTH = 14;

function chainOf(effect) {
  const chain = [];
  for (let event = effect; event && chain.length <= CHAIN_LENGTH; event = directCause(event))
    chain.push(event);
  return chain;
}

// What an event went on to cause directly, which is where an unmet obligation went astray.
function sequelOf(trace, origin) {
  const sequel = new Set([origin]);
  for (let i = origin.index + 1; i < trace.events.length && sequel.size <= SEQUEL_LENGTH; i++)
    if (trace.events[i].verb !== 'arrive' && sequel.has(directCause(trace.events[i])))
      sequel.add(trace.events[i]);
  const isIdleTurn = ({turn, previous}) => previous?.verb === 'react' && previous === turn?.opener;
  return [...sequel].filter(event => event.verb !== 'done' || isIdleTurn(event));
}

// A later part overrides an earlier one.
function makeFocus(trace, subject, parts) {
  const story = new Map();
  for (const [part, events] of parts)
    for (const event of events.filter(Boolean)) story.set(event, part);
  return {subject, story, past: causalPast(trace, subject ? [subject] : [])};
}

const focusOnEvent = (trace, event) => makeFocus(trace, event, [['chain', chainOf(event)]]);

// An obligation comes to light at an event that may have nothing to do with it, so the event to
// explain is the one that opened it. A history with no key is often just the latest events, so
// only the causes among those are part of the story.
function focusOnFinding(trace, finding) {
  const opening = eventNumbered(trace, finding.since);
  const subject = finding.since ? opening : eventNumbered(trace, finding.event);
  const past = causalPast(trace, subject ? [subject] : []);
  const seen = finding.history
    .map(({event}) => eventNumbered(trace, event))
    .filter(event => event && (finding.key || past[event.index]));
  const watched = trace.actors.find(actor => actor.path === finding.actor);
  const focus = makeFocus(trace, subject, [
    [
      'cause',
      [watched?.creation, ...seen.map(event => event.request ?? event.trigger)].filter(
        event => event && past[event.index],
      ),
    ],
    ['sequel', opening ? sequelOf(trace, opening) : []],
    ['chain', chainOf(subject)],
    ['seen', seen],
    [finding.isViolation ? 'fault' : 'seen', [subject]],
  ]);
  return {...focus, finding};
}

function partOf(focus, event) {
  if (!focus) return '';
  return focus.story.get(event) ?? (focus.past[event.index] ? 'cause' : 'unrelated');
}

// The callouts that follow each event, by its number.
function calloutsOf(findings) {
  const callouts = new Map();
  const add = (number, finding, text) =>
    callouts.set(number, [...(callouts.get(number) ?? []), {finding, text}]);
  for (const finding of findings) {
    const mark = finding.isViolation ? '✖' : '?';
    add(finding.event, finding, `${mark} ${summaryOf(finding)}`);
    if (finding.since)
      add(
        finding.since,
        finding,
        `▲ ${titleOf(finding)}: this opens an obligation that ` +
          (finding.isViolation ? 'is not met' : 'is still open when the trace ends'),
      );
  }
  return callouts;
}

const titleOf = finding => finding.spec ?? finding.kind;

// A message is `what failed: why, for key (values)`. Where the spec gives its own reason, that
// makes the headline.
function headlineOf(finding) {
  const {message, key, values} = finding;
  const without = (text, end) => (text.endsWith(end) ? text.slice(0, -end.length) : text);
  const core = without(without(message, ` (${values})`), `, for ${key}`);
  if (finding.since && !finding.isViolation)
    return {
      headline: `${titleOf(finding)}: the trace ends too soon for ${core.replace(' failed:', ':')}`,
    };
  const parts = /^((?:require|assume|invariant) (?:"(?:[^"\\]|\\.)*"|[^"])*?) failed: (.+)$/.exec(
    core,
  );
  return {headline: `${titleOf(finding)}: ${parts?.[2] ?? core}`, failed: parts?.[1]};
}

const summaryOf = finding =>
  headlineOf(finding).headline + (finding.values ? ` (${finding.values})` : '');

// A turn's bar shows where it ends, so a `done` gets a row only if it has something to say. An
// `arrive` gets one only if it is told of or selected.
function isShown(event, focus, scope, selected) {
  const isTold = focus?.story.has(event);
  if (isTold || event === selected) return true;
  if (scope === 'story' || event.verb === 'arrive') return false;
  if (event.verb === 'done' && !event.particulars) return false;
  return scope === 'all' || focus.past[event.index];
}

// Each row has an `event`, a `callout` or a `gap`, and the `index` of the last event so far.
function chooseRows(trace, focus, scope, selected) {
  const findings = scope === 'all' ? trace.findings : [focus.finding].filter(Boolean);
  const callouts = [...calloutsOf(findings)].sort(([a], [b]) => a - b);
  const rows = [];
  let calloutCount = 0,
    gap = 0;
  const addCallouts = (last, index) => {
    for (; calloutCount < callouts.length && callouts[calloutCount][0] <= last; calloutCount++)
      for (const callout of callouts[calloutCount][1])
        rows.push({callout, index, number: callouts[calloutCount][0]});
  };
  for (const event of trace.events) {
    addCallouts(event.number - 1, event.index - 1);
    gap += scope === 'story' ? 0 : event.gap;
    if (!isShown(event, focus, scope, selected)) continue;
    if (gap) rows.push({gap, index: event.index - 1});
    gap = 0;
    rows.push({event, index: event.index, number: event.number});
  }
  addCallouts(Infinity, trace.events.length - 1);
  if (scope === 'all' && gap + trace.lastGap)
    rows.push({gap: gap + trace.lastGap, index: trace.events.length - 1});
  return rows;
}
