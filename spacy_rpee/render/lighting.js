// Draws the lit events: boxes and roles over the text. The text never moves.

const overlay = element("div", "overlay");
overlay.ariaHidden = "true";

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children); // strings become text, never markup
  return made;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// Gives a node the look of an event, or of one of its arguments.
function paint(node, event, argument) {
  const outcome = argument?.outcome ?? event.outcome;
  if (outcome) node.dataset.outcome = outcome;
  else node.style.setProperty("--hue", event.label.style.getPropertyValue("--hue"));
  if (!argument) node.dataset.realis = event.realis;
  return node;
}

// Offsets count code points and JavaScript's strings do not, so spans are found by their pieces' offsets.
function nodesOf({ pieces }, { start, end }) {
  const nodes = [];
  for (let node = pieces.get(start); node && !(node.dataset.at >= end); node = node.nextElementSibling) {
    nodes.push(node);
  }
  return nodes.slice(0, nodes.findLastIndex((node) => node.dataset.at) + 1);
}

// One rectangle for each unbroken stretch of a line; text of mixed direction can make several a line.
function stretchesOf(nodes, origin) {
  const stretches = [];
  for (const rect of nodes.flatMap((node) => [...node.getClientRects()])) {
    if (rect.width < 1) continue;
    const { width, height } = rect;
    const next = new DOMRect(rect.x - origin.x, rect.y - origin.y, width, height);
    const last = stretches.at(-1);
    if (last && touch(last, next, 8, 0)) {
      const right = Math.max(last.right, next.right);
      last.x = Math.min(last.x, next.x);
      last.width = right - last.x;
    } else stretches.push(next);
  }
  return stretches;
}

function touch(a, b, across = 0, down = 0) {
  return a.left < b.right + across && b.left < a.right + across && a.top < b.bottom + down && b.top < a.bottom + down;
}

function place(node, { x, y }) {
  Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
}

// The first free corner of the box. Failing that, rows further up or down.
function placeRoles(roles, box, rightToLeft, taken) {
  const { width, height } = roles.getBoundingClientRect();
  const sides = [box.left, box.right - width].map((x) => Math.max(0, Math.min(x, overlay.clientWidth - width)));
  if (rightToLeft) sides.reverse();
  const rows = [0, 1, 2].flatMap((row) => [box.top + 1 - (row + 1) * height, box.bottom - 1 + row * height]);
  const spots = rows.flatMap((y) => sides.map((x) => new DOMRect(x, y, width, height)));
  const isFree = (spot) => spot.top >= 0 && !taken.some((other) => touch(spot, other, 2, -0.5));
  const spot = spots.find(isFree) ?? spots[0];
  taken.push(spot);
  place(roles, spot);
}

// What an incident has from outside its mentions, such as a dateline, drawn as one more mention's arguments.
function wordsElsewhere(events) {
  if (!events.incident) return [];
  const own = events.flatMap((event) => [event.trigger, ...event.arguments]);
  const isElsewhere = ({ start, end }) => !own.some((span) => span.start < end && start < span.end);
  return [{ ...events[0], arguments: events.incident.words.filter(isElsewhere) }];
}

function drawArguments(events) {
  const { source } = events[0];
  const spans = new Map();
  for (const event of [...events, ...wordsElsewhere(events)]) {
    for (const argument of event.arguments) {
      const key = `${argument.start}-${argument.end}`;
      if (!spans.has(key)) spans.set(key, { event, argument, roles: element("div", "roles") });
      const caption = [argument.role, verdictOn(argument)].filter(Boolean).join(": ");
      const { roles } = spans.get(key);
      if (events.incident && [...roles.children].some((role) => role.textContent === caption)) continue;
      roles.append(paint(element("bdi", "role", caption), event, argument));
    }
  }
  source.article.append(overlay);
  const origin = overlay.getBoundingClientRect();
  const rightToLeft = source.article.querySelector(".text").matches(":dir(rtl)");
  const length = ({ argument }) => argument.end - argument.start;
  const drawn = [];
  const taken = [];
  for (const { event, argument, roles } of [...spans.values()].sort((a, b) => length(a) - length(b))) {
    // A box stands off from the shorter ones that it overlaps.
    const inner = drawn.filter((other) => other.start < argument.end && argument.start < other.end);
    const margin = Math.min(7, Math.max(-1, ...inner.map((other) => other.margin)) + 2.5);
    const side = 1 + margin / 3; // neighbouring words are closer than neighbouring lines
    drawn.push({ ...argument, margin });
    const boxes = stretchesOf(nodesOf(source, argument), origin).map(
      ({ x, y, width, height }) => new DOMRect(x - side, y - margin, width + 2 * side, height + 2 * margin),
    );
    for (const rect of boxes) {
      const box = overlay.appendChild(paint(element("div", "box"), event, argument));
      place(box, rect);
      Object.assign(box.style, { width: `${rect.width}px`, height: `${rect.height}px` });
    }
    if (boxes.length) placeRoles(overlay.appendChild(roles), boxes[0], rightToLeft, taken);
  }
}

function verdictOn({ outcome, expected }) {
  if (expected) return `should be ${expected}`;
  return { spurious: "spurious", missed: "missed", unjudged: "not judged", partial: "arguments differ" }[outcome];
}

let litNodes = [];
let litRows = [];

// The events must be of one document.
function light(events) {
  litNodes.forEach((node) => node.classList.remove("lit"));
  litNodes = events.toReversed().flatMap((event) => {
    const colour = getComputedStyle(event.label).getPropertyValue("--strong");
    return [event.label, ...triggerPieces(event)].map((node) => {
      node.style.setProperty("--lit", colour);
      node.classList.add("lit");
      return node;
    });
  });
  litRows.forEach((row) => row.classList.remove("mentioned"));
  litRows = events.flatMap(({ incident }) => incident?.row ?? []);
  litRows.forEach((row) => row.classList.add("mentioned"));
  overlay.replaceChildren();
  if (events.length) drawArguments(events);
}

function triggerPieces(event) {
  return nodesOf(event.source, event.trigger).filter((node) => node.dataset.at);
}
