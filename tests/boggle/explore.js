const size = facts.rows.length, tiles = facts.rows.flatMap((letters) => [...letters.toLowerCase()]);
const place = (tile) => [Math.floor(tile / size), tile % size];
const touch = (a, b) => place(a).every((side, i) => Math.abs(side - place(b)[i]) <= 1);
const right = new Set(facts.words), listed = new Set(facts.listed);
const missed = facts.listed ? facts.words.filter((word) => !listed.has(word)) : [];
const invented = [...listed].filter((word) => !right.has(word));

/** Tiles for as much of one word as the board has. It looks for no other words, so it is no solver. */
function trail(word) {
  let trails = [[]];
  for (const letter of word) {
    const spots = [...tiles.keys()].filter((tile) => tiles[tile] === letter);
    const fits = (t, tile) => !t.includes(tile) && (!t.length || touch(t.at(-1), tile));
    const longer = trails.flatMap((t) => spots.filter((tile) => fits(t, tile)).map((tile) => [...t, tile]));
    if (!longer.length) break;
    trails = longer.slice(0, 2000);
  }
  return trails[0];
}

function about(word, path) {
  const letters = [...word.toUpperCase()], name = letters.join("");
  if (!path.length) return word ? `There is no ${letters[0]} on the board.` : "";
  if (path.length < letters.length) {
    return `${name} is not on the board: after ${letters.slice(0, path.length).join("")}, no unused ${letters[path.length]} touches the last tile.`;
  }
  const standing = !right.has(word) ? "It is not in the dictionary." : missed.includes(word) ? "Your solver missed it." : "";
  return `${name}: ${path.map((tile) => `(${place(tile).join(", ")})`).join(" → ")}. ${standing}`;
}

function draw() {
  const word = $("#word").value.trim().toLowerCase(), path = trail(word);
  const [pen, side] = blank($("canvas")), cell = side / size;
  const centre = (tile) => place(tile).map((n) => (n + 0.5) * cell).reverse();
  const ink = colour(right.has(word) ? "green" : path.length < [...word].length ? "red" : "blue");
  for (const tile of path) pen.lineTo(...centre(tile));
  Object.assign(pen, { strokeStyle: ink, lineWidth: cell / 12 }).stroke();
  Object.assign(pen, { font: `600 ${cell * 0.4}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  tiles.forEach((letter, tile) => {
    const [x, y] = centre(tile), isFirst = tile === path[0], isUsed = path.includes(tile);
    pen.beginPath();
    pen.roundRect(x - cell * 0.36, y - cell * 0.36, cell * 0.72, cell * 0.72, cell / 8);
    Object.assign(pen, { fillStyle: isFirst ? ink : colour("tint") }).fill();
    Object.assign(pen, { strokeStyle: isUsed ? ink : colour("line"), lineWidth: isUsed ? 3 : 1 }).stroke();
    Object.assign(pen, { fillStyle: colour(isFirst ? "card" : "ink") }).fillText(letter.toUpperCase(), x, y + 1);
  });
  $("#traced").textContent = about(word, path);
  for (const button of document.querySelectorAll(".words button")) button.ariaPressed = button.value === word;
}

/** A list takes one press of Tab, however long it is. */
function list(heading, words, className = "") {
  if (!words.length) return;
  const buttons = [...words].sort((a, b) => b.length - a.length).slice(0, 2000)
    .map((value, i) => make("button", { value, tabIndex: i ? -1 : 0 }, value.toUpperCase()));
  const box = make("div", { className: `words ${className}` }, ...buttons);
  const choose = ({ target }) => target.value && (($("#word").value = target.value), draw());
  box.addEventListener("focusin", choose);
  box.onclick = choose;
  box.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (by) event.preventDefault(), buttons[buttons.indexOf(event.target) + by]?.focus();
  };
  $("#lists").append(make("h3", { className }, `${heading}: ${count(words.length)}`), box);
}

list("Missed", missed, "red");
list("Invented, and not on the board", invented.filter((word) => !facts.strangers.includes(word)), "red");
list("Invented, and not in the dictionary", facts.strangers, "red");
list(facts.listed ? "Found" : "On the board", facts.words.filter((word) => !missed.includes(word)));
$("#summary").textContent = `Words on it: ${count(right.size)}. ` + (facts.listed
  ? `Your solver missed ${count(missed.length)} and invented ${count(invented.length)}.` : "Your solver gave no report.");
$("canvas").ariaLabel = `The board, row by row: ${facts.rows.join(", ")}`;

const total = (counts) => count(counts.reduce((a, b) => a + b, 0)), isWhole = facts.paths.length === tiles.length;
function bar(n) {
  if (n === undefined) return "too many to count";
  const meter = make("div", { className: "meter" });
  meter.style.width = `${(100 * Math.log1p(n)) / Math.log1p(Math.max(...facts.paths))}%`;
  return make("div", {}, count(n), meter);
}
for (let depth = 0; depth < Math.max(facts.paths.length, facts.pruned.length); depth++) {
  $("#depths tbody").append(row(String(depth + 1), bar(facts.paths[depth]), bar(facts.pruned[depth] ?? 0)));
}
$("#totals").textContent = `Following every path takes ${isWhole ? "" : "far more than "}${total(facts.paths)} moves. `
  + `Pruning, which is the handout's cleverness, can find the same words in ${total(facts.pruned)}.`
  + (facts.moves ? ` Your solver reports ${count(facts.moves)}.` : "");

$("#word").value = missed[0] ?? invented[0] ?? $(".words button")?.value ?? "";
$("#word").oninput = draw;
keepDrawn(draw);
