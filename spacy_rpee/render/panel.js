// The panel of details. It stands beside the text or, on a narrow screen, over the foot of it.

const panel = document.getElementById("panel");
const details = document.getElementById("details");
const more = document.getElementById("more");

function describe(event) {
  const heading = (tag, name, { score }) =>
    element(tag, "", element("bdi", "", name), element("small", "", score?.toFixed(2) ?? ""));
  const quote = (tag, { text }, item) => {
    const notes = [item.meaning && `= ${item.meaning}`, verdictOn(item)].filter(Boolean);
    return element(tag, "", element("bdi", "", text), ...notes.map((note) => element("p", "verdict", note)));
  };
  const rows = event.arguments
    .toSorted((a, b) => a.start - b.start)
    .flatMap((argument) => [
      paint(heading("dt", argument.role, argument), event, argument),
      quote("dd", argument, argument),
    ]);
  const corrections = new Map(Object.entries(event.corrections ?? {}));
  const extras = Object.entries(event.attributes ?? {}).map(([name, value]) => [
    name,
    corrections.has(name) ? `${value}, should be ${corrections.get(name)}` : value,
  ]);
  if ("cluster" in event) extras.push(["cluster", event.cluster]);
  const section = element(
    "section",
    "",
    heading("h3", event.type, event),
    quote("div", event.trigger, event),
    ...extras.map(([name, value]) => element("p", "verdict", `${name}: ${value}`)),
    rows.length ? element("dl", "", ...rows) : element("p", "verdict", "No arguments"),
  );
  return paint(section, event);
}

// Its values and participants, and a button that scrolls to each of these mentions.
function describeIncident(events) {
  const { type, main, realis, facts, coordinates, roles } = events.incident;
  const buttons = events.map((event) => {
    const button = element("button", "", element("bdi", "", event.trigger.text));
    button.addEventListener("click", () => reveal(event));
    return button;
  });
  const entry = (name, ...texts) => [
    element("dt", "", element("bdi", "", name)),
    element("dd", "", ...texts.map((text) => element("p", "", element("bdi", "", text)))),
  ];
  const rows = [
    ...facts.flatMap(([name, text]) => entry(name, text, ...(name === "Location" && coordinates ? [coordinates] : []))),
    ...roles.flatMap(([role, names]) => entry(role, ...names)),
  ];
  const kind = [main ? "Main incident" : "Incident", realis && `realis: ${realis}`].filter(Boolean).join(" · ");
  const section = element(
    "section",
    "",
    element("h3", "", element("bdi", "", type)),
    element("p", "verdict", kind),
    element("div", "jumps", ...buttons),
    rows.length ? element("dl", "", ...rows) : element("p", "verdict", "No values"),
  );
  return paint(section, events[0]);
}

function fillPanel(events) {
  details.replaceChildren(...(events.incident ? [describeIncident(events)] : events.map(describe)));
  details.scrollTop = 0;
  tellOfMore();
}

// Phones show no scroll bar at rest.
function tellOfMore() {
  more.hidden = details.scrollHeight - details.scrollTop - details.clientHeight < 12;
  if (more.hidden) return;
  const { top } = more.getBoundingClientRect();
  const count = [...details.querySelectorAll("dd")].filter((dd) => dd.getBoundingClientRect().bottom > top).length;
  more.textContent = count ? `${count} more argument${count > 1 ? "s" : ""} ↓` : "More ↓";
}

details.addEventListener("scroll", tellOfMore);
new ResizeObserver(tellOfMore).observe(details);
more.addEventListener("click", () => details.scrollBy(0, details.clientHeight * 0.7));

function panelCoversText() {
  return getComputedStyle(panel).position === "fixed";
}

// Documents are laid out as they come into sight, which would move this one after the scroll.
function layOutAround(article) {
  article.style.contentVisibility = "visible";
  for (const side of ["previousElementSibling", "nextElementSibling"]) {
    for (let other = article[side], height = 0; other && height < 3 * innerHeight; other = other[side]) {
      if (other.hidden) continue;
      other.style.contentVisibility = "visible";
      height += other.offsetHeight;
    }
  }
}

// Scrolls no further than it must to bring the lit event into the open.
function reveal({ label, source }) {
  const LINE = 41;
  layOutAround(source.article);
  const floor = panelCoversText() ? panel.getBoundingClientRect().top : innerHeight;
  const own = label.getBoundingClientRect();
  const rects = [...litNodes, ...overlay.children].map((node) => node.getBoundingClientRect());
  const top = Math.min(...rects.map((rect) => rect.top));
  const bottom = Math.max(...rects.map((rect) => rect.bottom));
  const article = source.article.getBoundingClientRect();
  const around = { top: Math.max(article.top, top - 2 * LINE), bottom: Math.min(article.bottom, bottom + 4 * LINE) };
  let shift = 0;
  // If not all fit, the later win: the rest of the sentence, the arguments, the label.
  for (const part of [around, { top, bottom }, own]) {
    shift = Math.min(Math.max(shift, part.bottom + 8 - floor), part.top - 8);
  }
  scrollBy(0, shift);
}
