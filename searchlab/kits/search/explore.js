// A step is a word that was expanded, with each word that it queued: [word, [[word, g, h], ...]].
// The first step expands nothing, and queues the start. A number that is not finite is null.
const number = (value) => (value === null ? "?" : String(+value.toFixed(3)));
const arrows = (ladder) => ladder.join(" → ");
const SECONDS_TO_PLAY = 12;

/** The search after so many expansions: each word's latest entry, in the order of f for the frontier. */
function replay(steps, time) {
  const words = new Map(), reopened = new Set();
  for (const [parent, queued] of steps.slice(0, time + 1)) {
    if (words.has(parent)) words.get(parent).open = false;
    for (const [word, g, h] of queued) {
      if (words.get(word)?.open === false) reopened.add(word);
      words.set(word, { word, parent, g, h, f: g + h, open: true });
    }
  }
  const frontier = [...words.values()].filter((entry) => entry.open);
  frontier.sort((a, b) => a.f - b.f || (a.word < b.word ? -1 : 1));
  return { words, reopened, frontier };
}

/** One place in the unit circle for each word, by its cheapest entry, so that the two trees can be compared. */
function layOut(searches) {
  const root = { children: [], g: 0 }, nodes = new Map();
  for (const [expanded, queued] of searches.flatMap((search) => search.steps)) {
    const parent = nodes.get(expanded) ?? root;
    for (const [word, cost] of queued) {
      const g = Math.max(parent.g, cost); // even with wrong costs, a parent sorts before its child
      if (!nodes.has(word)) nodes.set(word, { children: [], g, parent });
      else if (parent.g < g && g < nodes.get(word).g) Object.assign(nodes.get(word), { g, parent });
    }
  }
  const all = [root, ...nodes.values()].sort((a, b) => a.g - b.g), farthest = all.at(-1).g || 1;
  for (const node of all) node.parent?.children.push(node);
  const sum = (nodes) => nodes.reduce((total, node) => total + node.leaves, 0);
  for (const node of [...all].reverse()) node.leaves = sum(node.children) || 1;
  for (const node of all) {
    let first = node.first ?? 0;
    node.angle = (2 * Math.PI * (first + node.leaves / 2)) / all[0].leaves;
    for (const child of node.children) [child.first, first] = [first, first + child.leaves];
  }
  const turn = nodes.get(facts.goal)?.angle ?? 0; // the goal goes at the top, so that labels stack
  for (const node of all) {
    node.at = [Math.sin(node.angle - turn), -Math.cos(node.angle - turn)].map((x) => (x * node.g) / farthest);
  }
  return nodes;
}

function drawTree(canvas, { words, reopened }, path, ink) {
  const [pen, side] = blank(canvas), size = words.size > 400 ? 1.7 : 3;
  const at = (word) => places.get(word).at.map((x) => side / 2 + x * (side / 2 - 24));
  const trace = (entries, mark) => (pen.beginPath(), entries.forEach((entry) => mark(at(entry.word), entry)));
  const dot = ([x, y]) => (pen.moveTo(x + size, y), pen.arc(x, y, size, 0, 7));
  const stroke = (ink, lineWidth) => Object.assign(pen, { strokeStyle: colour(ink), lineWidth }).stroke();
  const fill = (ink) => Object.assign(pen, { fillStyle: colour(ink) }).fill();
  const entries = [...words.values()], joined = entries.filter((entry) => words.has(entry.parent));

  trace(joined, (point, entry) => (pen.moveTo(...point), pen.lineTo(...at(entry.parent))));
  stroke("line", 0.6);
  trace(entries.filter((entry) => entry.open), dot);
  stroke("amber", 1);
  trace(entries.filter((entry) => !entry.open), dot);
  fill("blue");
  trace(entries.filter((entry) => reopened.has(entry.word)), ([x, y]) => {
    pen.moveTo(x - 5, y), pen.lineTo(x, y - 5), pen.lineTo(x + 5, y), pen.lineTo(x, y + 5);
  });
  fill("red");
  const known = path.filter((word) => words.has(word));
  trace(known.map((word) => words.get(word)), (point) => pen.lineTo(...point));
  stroke(ink, 2.5);
  for (const word of known) label(pen, word, at(word)[0] + (at(word)[0] > side - 50 ? -40 : 7), at(word)[1] + 4, "ink", "left");
}

function ending({ ladder }, words) {
  if (!ladder) return "It stopped here: the reason is at the top of the page.";
  if (!ladder.length) return `The frontier is empty: no ladder.${facts.best.length ? " But there is one." : ""}`;
  const cost = words.get(ladder.at(-1))?.g ?? null;
  const isLeast = facts.least !== null && Math.abs(cost - facts.least) <= 10 * facts.tolerance;
  return `Found ${arrows(ladder)}, at ${number(cost)}. That is ${isLeast ? "" : "NOT "}the least cost.`;
}

function show(search, time) {
  const last = Math.max(0, search.steps.length - 1), pane = search.pane;
  const state = replay(search.steps, time), { words, reopened, frontier } = state;
  const now = words.get(search.steps[Math.min(time, last)]?.[0]), isOver = time >= last;
  let path = [];
  for (let entry = now; entry && !path.includes(entry.word); entry = words.get(entry.parent)) path.unshift(entry.word);
  if (isOver && search.ladder) path = search.ladder;
  drawTree($("canvas", pane), state, path.length ? path : [facts.start], isOver && search.ladder ? "green" : "ink");
  $(".tally", pane).textContent =
    `${count(Math.min(time, last))} expanded, ${count(frontier.length)} on the frontier, ${count(reopened.size)} reopened`;
  $(".now", pane).textContent = isOver ? ending(search, words)
    : now ? `Expanded ${now.word}: g ${number(now.g)} + h ${number(now.h)} = f ${number(now.f)}`
    : "Only the start is on the frontier.";
  $(".reopened", pane).textContent = reopened.size ? `Last reopened: ${[...reopened].slice(-8).join(", ")}` : "";
  $("tbody", pane).replaceChildren(...frontier.slice(0, 5).map((e) => row(e.word, ...[e.g, e.h, e.f].map(number))));
}

function drawEstimates() {
  const [pen, width, height] = blank($("#estimates canvas"));
  const right = Math.max(1, ...points.map((p) => p.truth)) * 1.05;
  const top = Math.min(2 * right, Math.max(1, ...points.map((p) => p.h * 1.5))), corner = Math.min(top, right);
  const x = (truth) => 46 + (truth / right) * (width - 66);
  const y = (h) => 20 + (1 - Math.min(Math.max(h, 0), top) / top) * (height - 62);
  const ticks = (end) => {
    const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(end / 6))).find((n) => end / n <= 7);
    return Array.from({ length: Math.floor(end / step) + 1 }, (_, i) => i * step);
  };
  Object.assign(pen, { strokeStyle: colour("quiet") });
  pen.stroke(new Path2D(`M${x(0)} ${y(top)}V${y(0)}H${x(right)}M${x(0)} ${y(0)}L${x(corner)} ${y(corner)}`));
  Object.assign(pen, { fillStyle: colour("blue"), globalAlpha: 0.45 });
  for (const p of points.filter((p) => !p.isOver)) pen.fillRect(x(p.truth) - 2, y(p.h) - 2, 4, 4);
  Object.assign(pen, { strokeStyle: colour("red"), globalAlpha: 1, lineWidth: 1.5 });
  pen.stroke(new Path2D(over.map((p) => `M${x(p.truth) - 3} ${y(p.h) - 3}l6 6m0 -6l-6 6`).join("")));
  const named = [];
  for (const p of over.slice(0, 200)) {
    const at = [x(p.truth), y(p.h) - 7];
    if (named.length < 10 && named.every(([a, b]) => Math.abs(a - at[0]) > 36 || Math.abs(b - at[1]) > 14)) {
      label(pen, p.word, ...at, "red"), named.push(at);
    }
  }
  for (const tick of ticks(right)) label(pen, number(tick), x(tick), y(0) + 17, "quiet");
  for (const tick of ticks(top)) label(pen, number(tick), x(0) - 7, y(tick) + 4, "quiet", "right");
  label(pen, `true cost to ${facts.goal}`, x(right / 2), height - 4, "quiet");
  label(pen, "h", x(0), 12, "quiet");
  label(pen, "h = true cost", Math.min(x(corner) + 6, width - 90), y(corner) + 12, "quiet", "left");
}

$("#truth").textContent = facts.best.length
  ? `A cheapest ladder is ${arrows(facts.best)}, at ${number(facts.least)}.`
  : "No ladder joins these two words.";
facts.searches.forEach((search, i) => {
  search.pane = $("#search").content.firstElementChild.cloneNode(true);
  $("h2", search.pane).textContent = i ? "Uniform-cost search: h = 0" : "A* with your h";
  $("#searches").append(search.pane);
});
const places = layOut([...facts.searches].reverse());
const slider = $("#time"), end = Math.max(0, ...facts.searches.map((search) => search.steps.length - 1));
slider.max = end;

let frame = 0;
function goTo(time) {
  slider.value = time;
  for (const search of facts.searches) show(search, +slider.value);
}
function pause() {
  frame = cancelAnimationFrame(frame);
  $("#play").textContent = "Play";
}
/** It starts slowly and speeds up, since a good A* is over in a few steps. */
function play() {
  const from = +slider.value < end ? +slider.value : 0, began = performance.now();
  const tick = () => {
    const seconds = (performance.now() - began) / 1000;
    goTo(Math.floor(from + 2 * seconds + end * (seconds / SECONDS_TO_PLAY) ** 4));
    +slider.value < end ? (frame = requestAnimationFrame(tick)) : pause();
  };
  $("#play").textContent = "Pause";
  tick();
}
const step = (by) => () => (pause(), goTo(+slider.value + by));
$("#play").onclick = () => (frame ? pause() : play());
[$("#back").onclick, $("#on").onclick, slider.oninput] = [step(-1), step(1), step(0)];
const keys = { " ": $("#play").onclick, ArrowLeft: step(-1), ArrowRight: step(1), Home: step(-end), End: step(end) };
addEventListener("keydown", (event) => {
  const pressesAButton = event.key === " " && event.target.matches("button");
  if (event.key in keys && !(pressesAButton || event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    keys[event.key]();
  }
});

const reachable = facts.estimates.filter(([, , truth]) => truth !== null);
const points = reachable.filter(([, h]) => h !== null)
  .map(([word, h, truth]) => ({ word, h, truth, isOver: h > truth + facts.tolerance }));
const over = points.filter((p) => p.isOver).sort((a, b) => b.h - b.truth - (a.h - a.truth));
const unusable = reachable.filter(([, h]) => h === null || h < -facts.tolerance);
$("#estimates").hidden = !facts.estimates.length;
$("#over").hidden = !over.length;
$("#over tbody").append(...over.slice(0, 12).map((p) => row(p.word, number(p.h), number(p.truth))));
$("#verdict").textContent = [
  `${count(reachable.length)} words have a ladder to ${facts.goal}.`,
  unusable.length ? `h raises an error, or gives no finite number from 0 up, at ${count(unusable.length)}, such as ${unusable[0][0]}.` : "",
  over.length ? `h overestimates at ${count(over.length)} of them, each marked ×, so it is not admissible.`
    : unusable.length ? "" : "h overestimates at none of them. The nearer the dots are to the diagonal, the less A* expands.",
].join(" ");

slider.value = end;
keepDrawn(() => (goTo(slider.value), drawEstimates()));
