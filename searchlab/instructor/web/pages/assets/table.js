// Filters, sorts and searches the students. Coming back from one, it is all as it was left.

const rows = [...document.querySelector(".students tbody").rows];
const tables = [...document.querySelectorAll("table.sortable")];
const [words, work, only] = document.querySelectorAll("#filters [name]");
const place = JSON.parse(sessionStorage.getItem(`place ${document.title}`) ?? "{}");
const remember = (changes) =>
  sessionStorage.setItem(`place ${document.title}`, JSON.stringify(Object.assign(place, changes)));
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function filter() {
  const tags = [work.value, only.value].filter(Boolean);
  const wanted = plain(words.value).split(/\s+/);
  for (const row of rows) {
    const [own, text] = [row.dataset.tags.split(" "), plain(row.textContent)];
    row.hidden = !(tags.every((tag) => own.includes(tag)) && wanted.every((word) => text.includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#filters output").value = `${shown} of ${rows.length} rows`;
  remember({ words: words.value, work: work.value, only: only.value, says: only.selectedOptions[0].text });
}

function choose(tag, says) {
  if (![...only.options].some((option) => option.value === tag)) only.add(new Option(says, tag));
  only.value = tag;
}

function sort(table, column, sign) {
  const [headers, body] = [[...table.tHead.rows[0].cells], table.tBodies[0]];
  headers.forEach((header, i) => (header.ariaSort = i !== column ? null : sign > 0 ? "ascending" : "descending"));
  const key = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
  const isNumber = body.rows[0]?.cells[column].hasAttribute("data-value");
  const compare = isNumber ? (a, b) => a - b : new Intl.Collator([], { numeric: true }).compare;
  // Blanks go last either way.
  body.append(...[...body.rows].sort((a, b) => (key(a) === "") - (key(b) === "") || sign * compare(key(a), key(b))));
  remember({ [table.className]: [column, sign] });
}

for (const table of tables) {
  [...table.tHead.rows[0].cells].forEach((header, column) =>
    header.addEventListener("click", () => sort(table, column, header.ariaSort === "ascending" ? -1 : 1)),
  );
}
document.getElementById("filters").addEventListener("input", filter);
document.querySelector("main").addEventListener("click", ({ target }) => {
  const link = target.closest("a");
  if (link?.dataset.only) {
    words.value = work.value = "";
    choose(link.dataset.only, link.dataset.says);
    filter();
  } else if (link?.href.includes("/students/")) {
    remember({ left: [...document.links].filter((a) => a.href === link.href).indexOf(link), by: link.href });
  }
});

words.value = place.words ?? "";
work.value = [...work.options].some((option) => option.value === place.work) ? place.work : "";
choose(place.only ?? "", place.says);
for (const table of tables) if (place[table.className]) sort(table, ...place[table.className]);
filter();
const left = [...document.links].filter((link) => link.href === place.by)[place.left];
for (let around = left; around; around = around.parentElement) if (around.matches("details")) around.open = true;
left?.focus();
remember({ by: "" });
