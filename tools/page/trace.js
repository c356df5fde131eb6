// Reads the data that page.c wrote, and links each event to its causes.
//
// An actor is [parent, step of its path, class], after its parent. The host is the first. One
// that is too deep has the host as its parent, and its whole path as its step.
// An event is [number, verb, from, to, message, turn, name, particulars, milliseconds, events left
// out before it]. `from` and `to` index the actors, `message` is the same for all the events of one
// message, and -1 stands for none. `turn` is the number of the event that began its turn, or 0.

const AT_SENDER = new Set(['create', 'emit', 'resume', 'publish', 'lookup']);
const ANSWERS = new Set(['reply', 'break', 'drop']);

function readActors(rows) {
  const actors = [];
  for (const [parentIndex, step, className] of rows) {
    const parent = actors[parentIndex];
    const actor = {
      parent,
      className,
      children: [],
      creation: null,
      name: parent ? step.slice(step.lastIndexOf('/') + 1) : 'host',
      path: (parent?.parent ? parent.path : '') + step,
    };
    parent?.children.push(actor);
    actors.push(actor);
  }
  return actors;
}

function readEvent(row, index, actors) {
  const [number, verb, from, to, message, turnNumber, name, particulars, time, gap] = row;
  return {
    index,
    number,
    verb,
    message,
    turnNumber,
    name,
    particulars,
    time,
    gap,
    from: actors[from],
    to: actors[to],
    actor: actors[AT_SENDER.has(verb) ? from : to] ?? actors[0],
    previous: null, // at its actor, or else the actor's creation
    trigger: null, // a cause at another actor
    witness: null, // a further one
    arrival: null, // of a react or a drop, if its message has an event for that
    turn: null, // {actor, number, opener, first, last}
    taking: null, // of an emit: its react or drop
    request: null, // of a reply: the react that it answers
  };
}

// The rules are those of tools/show/past.h, among the events that the page has.
function linkCauses(events) {
  const latest = new Map(),
    emits = [],
    arrivals = [],
    answers = [],
    publications = new Map();
  const publication = event => event.to?.path + event.particulars;
  for (const event of events) {
    const {verb, message} = event;
    if (verb === 'react' || verb === 'drop') {
      event.trigger = emits[message];
      event.arrival = arrivals[message];
      if (event.trigger) event.trigger.taking = event;
    } else if (verb === 'arrive') {
      event.trigger = emits[message];
      arrivals[message] = event;
    } else if (verb === 'reply') {
      event.request = emits[message]?.taking;
    } else if (verb === 'resume') {
      event.trigger = message < 0 ? latest.get(event.to) : answers[message];
    } else if (verb === 'notice') {
      event.trigger = latest.get(event.from);
    } else if (verb === 'lookup') {
      event.trigger = publications.get(publication(event));
    }

    if (verb === 'drop') {
      event.witness = event.particulars.endsWith('[dead]') ? latest.get(event.to) : null;
    } else if (verb !== 'arrive') {
      event.previous = latest.get(event.actor);
      latest.set(event.actor, event);
    }
    if (verb === 'create' && event.to) {
      event.to.creation = event;
      latest.set(event.to, event);
    } else if (verb === 'emit') {
      emits[message] = event;
    } else if (verb === 'publish') {
      publications.set(publication(event), event);
    } else if (ANSWERS.has(verb)) {
      answers[message] = event;
    }
  }
}

// A turn's opener may not be on the page.
function linkTurns(events) {
  const turns = new Map();
  for (const event of events.filter(({turnNumber}) => turnNumber > 0)) {
    const {actor, turnNumber} = event;
    if (turns.get(actor)?.number !== turnNumber)
      turns.set(actor, {
        actor,
        number: turnNumber,
        first: event,
        opener: eventNumbered({events}, turnNumber),
      });
    event.turn = turns.get(actor);
    event.turn.last = event;
  }
}

function readTrace() {
  const run = JSON.parse(byId('run').textContent);
  const actors = readActors(run.actors);
  const events = JSON.parse(byId('events').textContent).map((row, i) => readEvent(row, i, actors));
  byId('events').remove();
  byId('run').remove();
  linkCauses(events);
  linkTurns(events);
  const findings = run.check.findings.map(finding => ({
    ...finding,
    ...run.check.places[finding.place],
  }));
  findings.sort((a, b) => b.isViolation - a.isViolation);
  return {...run, ...run.check, actors, events, findings};
}

const indexOfNumber = (trace, number) => lowerBound(trace.events, number, event => event.number);

function eventNumbered(trace, number) {
  const event = trace.events[indexOfNumber(trace, number)];
  return event?.number === number ? event : undefined;
}

// What made it happen: the sending of a message that it takes, or else what began its turn.
function directCause(event) {
  const opener = event.turn?.opener;
  return event.trigger ?? (opener === event ? undefined : opener);
}

// A flag for each event, by index.
function causalPast(trace, effects) {
  const flags = new Uint8Array(trace.events.length);
  for (const effect of effects) flags[effect.index] = 1;
  for (let i = flags.length - 1; i >= 0; i--)
    if (flags[i])
      for (const cause of [
        trace.events[i].previous,
        trace.events[i].trigger,
        trace.events[i].witness,
        trace.events[i].arrival,
      ])
        if (cause) flags[cause.index] = 1;
  return flags;
}

// As `vedette show` lists it.
function describe({verb, from, to, name, particulars}) {
  const target = to?.path ?? 'null';
  if (verb === 'create' || verb === 'restart') return `${verb} ${target}: ${name}${particulars}`;
  const origin = from && verb !== 'done' && verb !== 'stop' ? `${from.path} -> ` : '';
  const joint = name ? '.' : verb === 'publish' || verb === 'lookup' ? ' ' : '';
  return `${verb} ${origin}${target}${joint}${name}${particulars}`;
}
