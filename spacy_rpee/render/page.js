// Reads the events off the page, and answers the pointer, touch, the keyboard and the filters.

const sourceOf = new Map();
for (const article of document.querySelectorAll("article")) {
  const pieces = [...article.querySelectorAll("[data-at]")].map((piece) => [Number(piece.dataset.at), piece]);
  const source = { article, pieces: new Map(pieces) };
  const read = (label) => ({ ...JSON.parse(label.dataset.event), label, source });
  source.events = [...article.querySelectorAll(".event")].map(read);
  // A missed event has the gold's cluster, which means nothing among the predictions.
  const mentions = Map.groupBy(source.events, ({ outcome, cluster }) => (outcome === "missed" ? null : cluster));
  source.incidents = [...article.querySelectorAll(".incident")].map((row) => {
    const incident = { ...JSON.parse(row.dataset.incident), row };
    incident.mentions = mentions.get(incident.id) ?? [];
    incident.mentions.forEach((event) => (event.incident = incident));
    row.querySelector(".mentions").textContent = counted(incident.mentions.length, "mention");
    return incident;
  });
  sourceOf.set(article, source);
}

// A label stands for its own event, and a trigger's words for every event on them. An incident's row stands for
// its mentions, and their list then has it as its `incident`.
function eventsAt(target) {
  const row = target.closest(".incident");
  if (row) {
    const incident = sourceOf.get(row.closest("article")).incidents.find((one) => one.row === row);
    const events = incident.mentions.filter(({ label }) => !label.hidden);
    return events.length ? Object.assign(events, { incident }) : [];
  }
  const node = target.closest(".event, .trigger");
  if (!node) return [];
  const at = Number(node.dataset.at);
  return sourceOf
    .get(node.closest("article"))
    .events.filter(({ label, trigger }) => label === node || (!label.hidden && trigger.start <= at && at < trigger.end));
}

let kept = [];
let lit = [];
let matches = [...sourceOf.values()].flatMap((source) => source.events); // the events that pass the filters, in the page's order

function show(events) {
  const isSame = events.length === lit.length && events.every((event, index) => event === lit[index]);
  if (isSame && events.incident === lit.incident) return;
  light((lit = events));
  fillPanel(events);
}

function keep(events) {
  panel.classList.toggle("kept", events.length > 0);
  kept.incident?.row.setAttribute("aria-pressed", false);
  events.incident?.row.setAttribute("aria-pressed", true);
  show((kept = events));
  const total = matches.length.toLocaleString("en");
  document.getElementById("position").value =
    events.length && !events.incident
      ? `${(matches.indexOf(events[0]) + 1).toLocaleString("en")} of ${total}`
      : counted(matches.length, "event");
  for (const button of document.querySelectorAll("[data-step]")) button.disabled = !matches.length;
  if (events.length && panelCoversText()) reveal(events[0]);
}

// Keeps the next match, or with -1 the previous one. It starts from a kept incident's first mention or, with
// nothing kept, from what is in sight.
function step(by) {
  if (!matches.length) return;
  const isBelow = (node) => node.getBoundingClientRect().bottom > 0;
  const index = kept.length
    ? matches.indexOf(by > 0 ? kept.at(-1) : kept[0]) + by
    : Math.max(0, matches.findIndex(({ source, label }) => isBelow(source.article) && isBelow(label))) + Math.min(by, 0);
  const event = kept.incident ? kept[0] : matches.at(index % matches.length);
  keep([event]);
  reveal(event);
}

// Not `pointerover`: that also fires when the keyboard scrolls a trigger under a resting pointer.
document.addEventListener("pointermove", ({ target, pointerType }) => {
  if (pointerType === "touch") return;
  const events = target instanceof Element ? eventsAt(target) : [];
  show(events.length ? events : kept);
});
document.documentElement.addEventListener("pointerleave", () => show(kept));
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-step]")) step(Number(target.dataset.step));
  else if (target.matches("#close") || !target.closest("aside")) keep(eventsAt(target));
});
// For the keyboard alone. A tap also gives focus, before its click, which a panel that opened then would take.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":focus-visible") && !target.closest("aside")) keep(eventsAt(target));
});
document.addEventListener("keydown", (press) => {
  if (press.key === "Escape") keep([]);
  const by = { n: 1, p: -1 }[press.key.toLowerCase()];
  if (by && !(press.ctrlKey || press.metaKey || press.altKey)) {
    step(by);
    kept[0]?.label.focus({ preventScroll: true });
  }
  if (["Enter", " "].includes(press.key) && press.target.matches(".event")) {
    press.preventDefault();
    keep(eventsAt(press.target));
  }
});
new ResizeObserver(() => light(lit)).observe(document.querySelector("main"));

const filters = document.getElementById("filters");
const allTypes = document.getElementById("all-types");
const typeBoxes = [...filters.querySelectorAll("[name=type]")];

function showOnly(source, passes) {
  if (source.events.every((event) => event.label.hidden === !passes(event))) return;
  for (const piece of source.article.querySelectorAll(".trigger")) piece.classList.remove("trigger");
  // Last to first, so that a piece takes the colour of the innermost trigger and the nearest label.
  for (const event of source.events.toReversed()) {
    event.label.hidden = !passes(event);
    if (!event.label.hidden) triggerPieces(event).forEach((piece) => paint(piece, event).classList.add("trigger"));
  }
}

function applyFilters({ target }) {
  if (target === allTypes) typeBoxes.forEach((box) => (box.checked = allTypes.checked));
  const types = new Set(typeBoxes.filter((box) => box.checked).map((box) => JSON.parse(box.value)));
  const hasAllTypes = types.size === typeBoxes.length;
  if (allTypes) Object.assign(allTypes, { checked: hasAllTypes, indeterminate: !hasAllTypes && types.size > 0 });
  const refused = (name) => new Set([...filters.querySelectorAll(`[name=${name}]:not(:checked)`)].map((box) => box.value));
  const [refusedOutcomes, refusedRealis] = [refused("outcome"), refused("realis")];
  const least = filters.elements.score?.valueAsNumber ?? 0;
  if (filters.elements.least) filters.elements.least.value = least ? `at least ${least.toFixed(2)}` : "any";
  const passes = ({ type, expected, marks, realis, score }) =>
    (types.has(type) || types.has(expected)) &&
    !marks?.every((mark) => refusedOutcomes.has(mark)) &&
    !refusedRealis.has(realis) &&
    (!least || (score ?? least) >= least);

  const isFiltered = !hasAllTypes || refusedOutcomes.size + refusedRealis.size > 0 || least > 0;
  matches = [...sourceOf.values()].flatMap((source) => source.events.filter(passes));
  for (const source of sourceOf.values()) {
    showOnly(source, passes);
    for (const { row, mentions } of source.incidents) row.hidden = isFiltered && !mentions.some(passes);
    source.article.hidden = isFiltered && !source.events.some(passes);
  }
  document.getElementById("shown").textContent = isFiltered ? ` · ${matches.length.toLocaleString("en")} shown` : "";
  document.getElementById("nothing").hidden = matches.length > 0;
  keep([]);
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
keep([]);

// In a notebook the frame fits the page. It never shrinks, so that the cells below hold still.
if (window.frameElement?.hasAttribute("srcdoc")) {
  const TALLEST = 700;
  let height = 0;
  document.documentElement.classList.add("framed");
  new ResizeObserver(() => {
    height = Math.min(TALLEST, Math.max(height, Math.ceil(document.body.getBoundingClientRect().height)));
    if (height) window.frameElement.style.height = `${height}px`;
  }).observe(document.body);
}
