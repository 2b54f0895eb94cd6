// Reads the events off the page, and answers the pointer, the keyboard and the filters.

const sourceOf = new Map();
for (const article of document.querySelectorAll("article")) {
  const pieces = [...article.querySelectorAll("[data-at]")].map((piece) => [Number(piece.dataset.at), piece]);
  const source = { article, pieces: new Map(pieces) };
  const read = (label) => ({ ...JSON.parse(label.dataset.event), label, source });
  source.events = [...article.querySelectorAll(".event")].map(read);
  sourceOf.set(article, source);
}

// A label stands for its own event, and a trigger's words for every event on them.
function eventsAt(target) {
  const node = target.closest(".event, .trigger");
  if (!node) return [];
  const at = Number(node.dataset.at);
  return sourceOf
    .get(node.closest("article"))
    .events.filter(({ label, trigger }) => label === node || (!label.hidden && trigger.start <= at && at < trigger.end));
}

let kept = [];
let lit = [];

function show(events) {
  if (events.length !== lit.length || events.some((event, index) => event !== lit[index])) light((lit = events));
}

function keep(events) {
  show((kept = events));
  details.parentElement.classList.toggle("kept", events.length > 0);
}

// Not `pointerover`: that also fires when the keyboard scrolls a trigger under a resting pointer.
document.addEventListener("pointermove", ({ target }) => {
  const events = target instanceof Element ? eventsAt(target) : [];
  show(events.length ? events : kept);
});
document.documentElement.addEventListener("pointerleave", () => show(kept));
for (const name of ["click", "focusin"]) {
  document.addEventListener(name, ({ target }) => target.closest("aside") || keep(eventsAt(target)));
}
document.addEventListener("keydown", (press) => {
  if (press.key === "Escape") keep([]);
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
  const passes = ({ type, expected, outcome, realis, score }) =>
    (types.has(type) || types.has(expected)) &&
    !refusedOutcomes.has(outcome) &&
    !refusedRealis.has(realis) &&
    (!least || (score ?? least) >= least);

  const isFiltered = !hasAllTypes || refusedOutcomes.size + refusedRealis.size > 0 || least > 0;
  let count = 0;
  for (const source of sourceOf.values()) {
    const passing = source.events.filter(passes).length;
    showOnly(source, passes);
    source.article.hidden = isFiltered && !passing;
    count += passing;
  }
  document.getElementById("shown").textContent = isFiltered ? ` · ${count.toLocaleString("en")} shown` : "";
  document.getElementById("nothing").hidden = count > 0;
  keep([]);
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());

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
