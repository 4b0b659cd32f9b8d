// A step is a state that was expanded, with each state that it queued: [state, [[state, g, h], ...]].
// The first step expands nothing, and queues the start. A number that is not finite is null.
// States are numbers, which facts.names has the names of. Every verdict comes from the grader.
const number = (value) => (value === null ? "?" : String(+value.toFixed(3)));
const name = (state) => facts.names[state];
const SECONDS_TO_PLAY = 12;

/** The search after so many expansions: each state's latest entry, in the order of f for the frontier. */
function replay(steps, time) {
  const states = new Map(), reopened = new Set();
  for (const [parent, queued] of steps.slice(0, time + 1)) {
    if (states.has(parent)) states.get(parent).open = false;
    for (const [state, g, h] of queued) {
      if (states.get(state)?.open === false) reopened.add(state);
      states.set(state, { state, parent, g, h, f: g + h, open: true });
    }
  }
  const frontier = [...states.values()].filter((entry) => entry.open);
  frontier.sort((a, b) => a.f - b.f || (name(a.state) < name(b.state) ? -1 : 1));
  return { states, reopened, frontier };
}

/** One place in the unit circle for each state, by its cheapest entry, so that the two trees can be compared. */
function layOut(searches) {
  const root = { children: [], g: 0 }, nodes = new Map();
  for (const [expanded, queued] of searches.flatMap((search) => search.steps)) {
    const parent = nodes.get(expanded) ?? root;
    for (const [state, cost] of queued) {
      const g = Math.max(parent.g, cost); // even with wrong costs, a parent sorts before its child
      if (!nodes.has(state)) nodes.set(state, { children: [], g, parent });
      else if (parent.g < g && g < nodes.get(state).g) Object.assign(nodes.get(state), { g, parent });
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

function drawTree(canvas, { states, reopened }, path, ink) {
  const [pen, side] = blank(canvas), size = states.size > 400 ? 1.7 : 3;
  const at = (state) => places.get(state).at.map((x) => side / 2 + x * (side / 2 - 24));
  const trace = (entries, mark) => (pen.beginPath(), entries.forEach((entry) => mark(at(entry.state), entry)));
  const dot = ([x, y]) => (pen.moveTo(x + size, y), pen.arc(x, y, size, 0, 7));
  const stroke = (ink, lineWidth) => Object.assign(pen, { strokeStyle: colour(ink), lineWidth }).stroke();
  const fill = (ink) => Object.assign(pen, { fillStyle: colour(ink) }).fill();
  const entries = [...states.values()], joined = entries.filter((entry) => states.has(entry.parent));

  trace(joined, (point, entry) => (pen.moveTo(...point), pen.lineTo(...at(entry.parent))));
  stroke("line", 0.6);
  trace(entries.filter((entry) => entry.open), dot);
  stroke("amber", 1);
  trace(entries.filter((entry) => !entry.open), dot);
  fill("blue");
  trace(entries.filter((entry) => reopened.has(entry.state)), ([x, y]) => {
    pen.moveTo(x - 5, y), pen.lineTo(x, y - 5), pen.lineTo(x + 5, y), pen.lineTo(x, y + 5);
  });
  fill("red");
  const known = path.filter((state) => states.has(state));
  trace(known.map((state) => states.get(state)), (point) => pen.lineTo(...point));
  stroke(ink, 2.5);
  const write = labeller(pen, side, side);
  for (const state of new Set([known.at(-1), ...known])) if (state !== undefined) write(name(state), ...at(state));
}

function show(search, time) {
  const last = Math.max(0, search.steps.length - 1), pane = search.pane;
  const moment = replay(search.steps, time), { states, reopened, frontier } = moment;
  const now = states.get(search.steps[Math.min(time, last)]?.[0]), isOver = time >= last;
  let path = [];
  for (let entry = now; entry && !path.includes(entry.state); entry = states.get(entry.parent)) path.unshift(entry.state);
  if (isOver && search.path) path = search.path;
  drawTree($("canvas", pane), moment, path.length ? path : [facts.start], isOver && search.path ? (search.isRight ? "green" : "red") : "ink");
  $(".tally", pane).textContent =
    `${count(Math.min(time, last))} expanded, ${count(frontier.length)} on the frontier, ${count(reopened.size)} reopened`;
  $(".now", pane).textContent = isOver ? "The search is over."
    : now ? `Expanded ${name(now.state)}: g ${number(now.g)} + h ${number(now.h)} = f ${number(now.f)}`
    : "Only the start is on the frontier.";
  $(".reopened", pane).textContent = reopened.size ? `Last reopened: ${[...reopened].slice(-8).map(name).join(", ")}` : "";
  $("tbody", pane).replaceChildren(...frontier.slice(0, 5).map((e) => row(name(e.state), ...[e.g, e.h, e.f].map(number))));
}

function drawEstimates() {
  const [pen, width, height] = blank($("#estimates canvas"));
  const most = (key) => points.reduce((largest, p) => Math.max(largest, p[key]), 1);
  const right = most("truth") * 1.05;
  const top = Math.min(2 * right, most("h") * 1.5), corner = Math.min(top, right);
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
  const write = labeller(pen, width - 4, y(0));
  write("h = true cost", x(corner), y(corner) + 10, "quiet");
  for (const p of over.slice(0, 12)) write(p.state, x(p.truth), y(p.h), "red");
  for (const tick of ticks(right)) label(pen, number(tick), x(tick), y(0) + 17, "quiet");
  for (const tick of ticks(top)) label(pen, number(tick), x(0) - 7, y(tick) + 4, "quiet", "right");
  label(pen, "true cost to the goal", x(right / 2), height - 4, "quiet");
  label(pen, "h", x(0), 12, "quiet");
}

$("#truth").textContent = facts.truth;
for (const place of document.querySelectorAll(".path-word")) place.textContent = facts.pathWord;
facts.searches.forEach((search, i) => {
  search.pane = $("#search").content.firstElementChild.cloneNode(true);
  $("h2", search.pane).textContent = i ? "Uniform-cost search: h = 0" : "A* with your h";
  Object.assign($(".verdict", search.pane), { textContent: search.verdict }).classList.add(search.isRight ? "green" : "red");
  $("th", search.pane).textContent = facts.word;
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

const points = facts.estimates.points.map(([state, h, truth, isOver]) => ({ state, h, truth, isOver }));
const over = points.filter((p) => p.isOver).sort((a, b) => b.h - b.truth - (a.h - a.truth));
$("#estimates").hidden = !facts.estimates.verdict;
$("#estimates canvas").hidden = !points.length;
$("#over").hidden = !over.length;
$("#over th").textContent = facts.word;
$("#over tbody").append(...over.slice(0, 12).map((p) => row(p.state, number(p.h), number(p.truth))));
$("#verdict").textContent = facts.estimates.verdict;

keepDrawn(() => (goTo(slider.value), points.length && drawEstimates()));
