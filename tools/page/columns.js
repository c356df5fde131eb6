// Gives actors their columns, grouped by component. Only those that take part in some row get one.
// Of many, the few that matter stand alone, and the others of each component share a column.

const COLUMNS_AT_FIRST = 6;
const COLUMNS_UNFOLDED = 1000;

// What the reader has chosen. `pinned` actors stand alone, `folded` components are one column, and
// `extra` says how many more of a component's children stand alone.
const makeFolds = () => ({pinned: new Set(), folded: new Set(), extra: new Map()});

// `activity` is how many rows an actor is in, and `weight` how many of its component are in any.
function weigh(actors, rows) {
  for (const actor of actors) actor.activity = actor.weight = 0;
  for (const {event} of rows) for (const actor of event ? partiesOf(event) : []) actor.activity++;
  for (const actor of [...actors].reverse()) {
    actor.weight += actor.activity > 0;
    if (actor.parent) actor.parent.weight += actor.weight;
  }
}

// The two ends of its arrow, or the one actor that it happens at.
function partiesOf({verb, from, to, actor}) {
  if (verb === 'reply' || verb === 'break') return [to, from].filter(Boolean);
  return verb === 'create' || verb === 'emit' ? [from, to].filter(Boolean) : [actor];
}

// The actors of the story, the pinned, and then the busiest; with their ancestors.
function chooseProminent(actors, focus, folds) {
  const chosen = new Set([...(focus?.story.keys() ?? [])].flatMap(partiesOf));
  const active = actors.filter(actor => actor.activity > 0).sort((a, b) => b.activity - a.activity);
  const most = active.length <= COLUMNS_AT_FIRST * 2 ? Infinity : COLUMNS_AT_FIRST;
  for (const actor of active) if (chosen.size < most) chosen.add(actor);
  for (const actor of folds.pinned) chosen.add(actor);
  for (const actor of chosen) if (actor.parent) chosen.add(actor.parent);
  return chosen;
}

// Sets each actor's `column`, and returns the columns and the bands that join them.
function arrangeColumns(actors, rows, focus, folds) {
  weigh(actors, rows);
  const prominent = chooseProminent(actors, focus, folds);
  const columns = [],
    bands = [];
  const assign = (actor, column) => {
    actor.column = column;
    actor.children.forEach(child => assign(child, column));
  };
  const addColumn = (column, members) => {
    members.forEach(member => assign(member, columns.length));
    columns.push(column);
  };
  const place = (actor, depth) => {
    const children = actor.children.filter(child => child.weight > 0);
    if (actor.parent && (children.length === 0 || folds.folded.has(actor)))
      return addColumn({actor, hidden: children.length && actor.weight - (actor.activity > 0)}, [
        actor,
      ]);
    const first = columns.length;
    actor.column = first;
    if (actor.activity > 0) columns.push({actor, hidden: 0});
    const others = children
      .filter(child => !prominent.has(child))
      .slice(folds.extra.get(actor) ?? 0);
    const pooled = new Set(others.length > 1 ? others : []);
    for (const child of children)
      if (!pooled.has(child)) place(child, actor.parent ? depth + 1 : 0);
    if (pooled.size > 0)
      addColumn(
        {actor, pool: others, hidden: others.reduce((sum, a) => sum + a.weight, 0)},
        others,
      );
    if (actor.parent) bands.push({actor, depth, first, last: columns.length - 1});
  };
  place(actors[0], 0);
  return {columns, bands};
}

function unfoldColumn(folds, {actor, pool}) {
  if (pool) folds.extra.set(actor, (folds.extra.get(actor) ?? 0) + COLUMNS_UNFOLDED);
  else folds.folded.delete(actor);
}

function foldComponent(folds, actor) {
  folds.folded.add(actor);
  folds.extra.delete(actor);
}

// Gives each party of the event a column of its own.
function pinParties(folds, event) {
  for (const party of partiesOf(event)) {
    folds.pinned.add(party);
    for (let actor = party; actor; actor = actor.parent) folds.folded.delete(actor);
  }
}
