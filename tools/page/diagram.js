// Draws the part of the sequence diagram that is in sight. The scroller holds an empty box of the
// whole diagram's size, and one picture of its own size, which is drawn again when it moves.

const ROW_HEIGHT = 28,
  BAND_HEIGHT = 20,
  HEAD_HEIGHT = 46,
  BAND_LEVELS = 4;
const NARROWEST_COLUMN = 104,
  WIDEST_COLUMN = 260;
const LETTER_WIDTH = 7.25,
  BAR_WIDTH = 8;

const lettersIn = width => Math.floor(width / LETTER_WIDTH);
const rowOf = (rows, event) => lowerBound(rows, event.index, row => row.index);

// Where things are in the picture, as the scroller now stands.
function measure({trace, rows, columns, bands}) {
  const {clientWidth: width, clientHeight: height, scrollLeft, scrollTop} = byId('scroller');
  const levels = Math.min(
    bands.reduce((most, band) => Math.max(most, band.depth + 1), 0),
    BAND_LEVELS,
  );
  const top = levels * BAND_HEIGHT + HEAD_HEIGHT + 4;
  const left = Math.ceil(String(trace.eventCount).length * LETTER_WIDTH) + 20;
  const pitch = Math.floor(clamp((width - left) / columns.length, NARROWEST_COLUMN, WIDEST_COLUMN));
  return {
    width,
    height,
    top,
    left,
    pitch,
    fullWidth: left + columns.length * pitch,
    fullHeight: top + (rows.length + 1) * ROW_HEIGHT,
    firstRow: Math.floor(scrollTop / ROW_HEIGHT),
    endRow: Math.min(Math.ceil((scrollTop + height - top) / ROW_HEIGHT), rows.length),
    firstColumn: Math.floor(scrollLeft / pitch),
    endColumn: Math.min(Math.ceil((scrollLeft + width - left) / pitch), columns.length),

    // Both stop a little out of sight, since a very long dashed line is slow to draw.
    x: column => clamp(left + (column + 0.5) * pitch - scrollLeft, -pitch, width + pitch),
    y: row => clamp(top + row * ROW_HEIGHT - scrollTop, -ROW_HEIGHT, height + ROW_HEIGHT),
  };
}

const range = (first, end) => Array.from({length: Math.max(end - first, 0)}, (_, i) => first + i);
const box = (name, x, y, width, height, rx) =>
  svg('rect', {class: name, x, y, width: Math.max(width, 0), height: Math.max(height, 0), rx});
const upright = (name, x, y1, y2) => svg('line', {class: name, x1: x, x2: x, y1, y2});

// [what is happening, the name, the rest]. What the row above has just said is not repeated.
function wordsOf(event, above) {
  const {verb, name, particulars, from, to} = event;
  const isEcho = above && above === event.trigger;
  switch (verb) {
    case 'emit':
      return ['', name, particulars];
    case 'arrive':
      return ['receives ', name, isEcho ? '' : particulars];
    case 'react':
      return ['handles ', name, isEcho ? '' : particulars];
    case 'create':
      return ['creates ', name, particulars];
    case 'reply':
      return ['answers ', name, resultsIn(particulars)];
    case 'resume':
      return ['resumes from ', name, particulars];
    case 'break':
      return ['never answers ', name, particulars];
    case 'drop':
      return ['drops ', name, particulars];
    case 'done':
      return ['ends its turn', '', particulars];
    case 'stop':
      return ['stops', '', ''];
    case 'restart':
      return ['restarts ', name, particulars];
    case 'publish':
      return ['publishes ', to?.path ?? 'null', ' ' + particulars];
    case 'lookup':
      return ['looks up ', to?.path ?? 'null', ' ' + particulars];
    default:
      return [`gets a ${verb}${from ? ' of ' : ''}`, from?.path ?? '', particulars];
  }
}

// What follows the arguments of a reply, unless they are cut short.
function resultsIn(particulars) {
  const request = /^(?:"(?:[^"\\]|\\.)*"|[^"])*?\)(?= -> \(| \[\w+\]$|$)/.exec(particulars);
  return request ? particulars.slice(request[0].length) : particulars;
}

// It starts at `start` if it fits, else ends at `end`, and else takes what room there is.
function drawLabel(frame, [aside, name, rest], start, end, y) {
  const least = frame.left + 6,
    most = frame.width - 6;
  const room = Math.max(lettersIn(most - least) - aside.length, 1);
  const text = shortened(name + rest, room);
  const width = (aside.length + text.length) * LETTER_WIDTH;
  const x = start + width > most && end - width >= least ? end - width : start;
  return svg(
    'text',
    {x: clamp(x, least, most - width), y},
    aside && svg('tspan', {class: 'aside'}, aside),
    svg('tspan', {class: 'name'}, text.slice(0, name.length)),
    text.slice(name.length),
  );
}

function drawArrow(frame, event, words, y) {
  const [source, target] = partiesOf(event);
  const style = classes('stroke', event.verb !== 'emit' && 'dashed');
  const head = (x, y, way) => svg('path', {class: 'solid', d: `M${x} ${y}l${-9 * way} -4v8z`});
  const from = frame.x(source.column),
    to = frame.x(target.column),
    line = y + ROW_HEIGHT - 7;
  if (source.column === target.column)
    return [
      svg('path', {class: style, d: `M${from + 4} ${y + 7}h18V${line}h-10`}),
      head(from + 4, line, -1),
      drawLabel(frame, words, from + 28, from - 12, y + 18),
    ];
  const way = Math.sign(target.column - source.column);
  return [
    svg('path', {class: style, d: `M${from + 4 * way} ${line}H${to - 10 * way}`}),
    head(to - 3 * way, line, way),
    drawLabel(frame, words, Math.min(from, to) + 16, Infinity, y + 15),
  ];
}

// A label that fits on neither side goes above.
function drawPoint(frame, event, words, y) {
  const x = frame.x(event.actor.column);
  const isBeside =
    words.join('').length <= lettersIn(Math.max(x - frame.left, frame.width - x) - 18);
  const level = y + (isBeside ? ROW_HEIGHT / 2 : ROW_HEIGHT - 6);
  const isEnd = event.verb === 'stop' || event.verb === 'drop';
  return [
    isEnd
      ? svg('path', {class: 'stroke', d: `M${x - 5} ${level - 5}l10 10m0 -10l-10 10`})
      : svg('circle', {class: 'solid', cx: x, cy: level, r: 4}),
    drawLabel(frame, words, x + 12, x - 12, y + (isBeside ? 18 : 14)),
  ];
}

// A column of several actors does not say which of them it is.
function namesOfHidden({columns}, event) {
  const parties = partiesOf(event);
  const isHidden = parties.some(actor => columns[actor.column].hidden);
  return isHidden ? parties.map(actor => shortened(actor.path, 40)).join(' → ') + ' ' : '';
}

function rowClass({focus}, {event, callout}) {
  if (event) return classes('row', partOf(focus, event));
  return callout
    ? classes('row callout', callout.finding.isViolation ? 'fault' : 'seen')
    : 'row gap';
}

function drawGround(view, frame, index) {
  const row = view.rows[index];
  const name = classes('ground', row.event && row.event === view.selected && 'selected');
  return svg(
    'g',
    {class: rowClass(view, row)},
    box(name, frame.left + 1, frame.y(index), frame.width - frame.left - 2, ROW_HEIGHT),
  );
}

function drawRow(view, frame, index) {
  const row = view.rows[index],
    {event, callout, gap} = row,
    y = frame.y(index);
  let figure;
  if (event) {
    const draw = partiesOf(event).length > 1 ? drawArrow : drawPoint;
    const above = event === view.focus?.subject ? null : view.rows[index - 1]?.event;
    const [aside, name, rest] = wordsOf(event, above);
    figure = draw(frame, event, [namesOfHidden(view, event) + aside, name, rest], y);
  } else {
    const text = callout?.text ?? `⋯ ${counted(gap, 'event')} left out of this page`;
    figure = [
      box('ground', frame.left, y + 1, frame.width, ROW_HEIGHT - 1),
      drawLabel(frame, ['', '', text], frame.left + 10, Infinity, y + 18),
    ];
  }
  const number = row.number !== view.rows[index - 1]?.number && row.number;
  return svg(
    'g',
    {class: rowClass(view, row), 'data-event': event?.number},
    figure,
    box('gutter', 0, y, frame.left, ROW_HEIGHT),
    svg('text', {class: 'number', x: frame.left - 10, y: y + 18}, number ? String(number) : ''),
  );
}

// The turns and the waiting messages that an event in sight belongs to, in columns of one actor.
function drawSpans({rows, columns}, frame) {
  const turns = new Set(),
    emits = new Set();
  for (const {event} of rows.slice(frame.firstRow, frame.endRow)) {
    if (event?.turn) turns.add(event.turn);
    const emit = event?.verb === 'emit' ? event : event?.trigger;
    if (emit?.taking && [emit, emit.taking].every(end => rows[rowOf(rows, end)]?.event === end))
      emits.add(emit);
  }
  const isAlone = actor => !columns[actor.column].hidden;
  const waits = [...emits]
    .filter(emit => isAlone(emit.to))
    .map(emit =>
      upright(
        'wait',
        frame.x(emit.to.column),
        frame.y(rowOf(rows, emit) + 0.75),
        frame.y(rowOf(rows, emit.taking) + 0.5),
      ),
    );
  const bars = [...turns]
    .filter(turn => isAlone(turn.actor))
    .map(({actor, first, last}) => {
      const top = frame.y(rowOf(rows, first) + 0.2);
      const bottom = frame.y(rowOf(rows, {index: last.index + 1}) - 0.08);
      return box('turn', frame.x(actor.column) - BAR_WIDTH / 2, top, BAR_WIDTH, bottom - top);
    });
  return [...waits, ...bars];
}

function bandEdges(frame, {first, last, depth}) {
  const reach = frame.pitch / 2 - 2 - depth;
  return [Math.max(frame.x(first) - reach, frame.left), frame.x(last) + reach];
}

function drawBand(view, frame, band, actions) {
  const [left, right] = bandEdges(frame, band),
    y = 3 + band.depth * BAND_HEIGHT;
  const {actor} = band;
  const name = classes('band', actor.path === view.focus?.finding?.actor && 'watched');
  return svg(
    'g',
    {class: name, click: () => actions.fold(actor)},
    svg('title', {}, `The component ${actor.path}. Click to fold it.`),
    box('', left, y, right - left, BAND_HEIGHT - 3, 4),
    svg(
      'text',
      {x: left + 6, y: y + 13},
      shortened(`▾ ${actor.path}`, lettersIn(right - left - 10)),
    ),
  );
}

function captionsOf({actor, pool, hidden}) {
  if (!pool)
    return hidden ? [`▸ ${actor.name}`, `+ ${grouped(hidden)}`] : [actor.name, actor.className];
  return [`▸ ${grouped(hidden)}`, 'more actors'];
}

function drawHead(view, frame, index, actions) {
  const column = view.columns[index],
    {actor, hidden} = column;
  const x = frame.x(index),
    y = frame.top - HEAD_HEIGHT,
    width = frame.pitch - 12;
  const [name, className] = captionsOf(column).map(text => shortened(text, lettersIn(width - 4)));
  const isWatched = !column.pool && actor.path === view.focus?.finding?.actor;
  return svg(
    'g',
    {
      class: classes('head', hidden && 'folded', isWatched && 'watched'),
      click: hidden > 0 && (() => actions.unfold(column)),
    },
    svg('title', {}, hidden ? `Members of ${actor.path}. Click to unfold them.` : actor.path),
    box('', x - width / 2, y, width, HEAD_HEIGHT - 8, 5),
    svg('text', {class: 'name', x, y: y + (className ? 16 : 23)}, name),
    svg('text', {class: 'class', x, y: y + 31}, className),
  );
}

function sizeDiagram(view) {
  const {fullWidth, fullHeight} = measure(view);
  Object.assign(byId('extent').style, {width: `${fullWidth}px`, height: `${fullHeight}px`});
}

function drawDiagram(view, actions) {
  sizeDiagram(view);
  const frame = measure(view);
  const rows = range(frame.firstRow, frame.endRow),
    columns = range(frame.firstColumn, frame.endColumn);
  const bands = view.bands.filter(
    ({first, last, depth}) =>
      depth < BAND_LEVELS && last >= frame.firstColumn && first < frame.endColumn,
  );
  const territory = ([left, right]) => box('territory', left, 0, right - left, frame.height);
  fill(
    furnish(byId('diagram'), {width: frame.width, height: frame.height}, []),
    bands.map(band => territory(bandEdges(frame, band))),
    rows.map(row => drawGround(view, frame, row)),
    columns.map(column => upright('lifeline', frame.x(column), 0, frame.height)),
    drawSpans(view, frame),
    box('gutter', 0, 0, frame.left, frame.height),
    rows.map(row => drawRow(view, frame, row)),
    box('masthead', -1, -1, frame.width + 2, frame.top),
    bands.map(band => drawBand(view, frame, band, actions)),
    columns.map(column => drawHead(view, frame, column, actions)),
  );
}

// The row under the pointer, if there is one.
function rowAt(view, pointer) {
  const scroller = byId('scroller');
  const y = pointer.clientY - scroller.getBoundingClientRect().top - measure(view).top;
  return y < 0 ? undefined : view.rows[Math.floor((y + scroller.scrollTop) / ROW_HEIGHT)];
}

// Scrolls as little as it takes to bring a row into sight. After a jump it is put low in the
// window, since its causes are above it.
function scrollToRow(view, index, isJump) {
  sizeDiagram(view);
  const scroller = byId('scroller'),
    {width, height, top, left, pitch} = measure(view);
  const y = index * ROW_HEIGHT,
    room = height - top;
  scroller.scrollTop = isJump
    ? y - ROW_HEIGHT * Math.floor((room * 0.7) / ROW_HEIGHT)
    : clamp(scroller.scrollTop, y + 2 * ROW_HEIGHT - room, y);
  const event = view.rows[index]?.event;
  for (const {column} of event ? [...partiesOf(event), event.actor] : [])
    scroller.scrollLeft = clamp(
      scroller.scrollLeft,
      left + (column + 1) * pitch - width,
      column * pitch,
    );
}
