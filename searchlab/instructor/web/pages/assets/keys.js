// An element with data-key is worked by that key, unless the person is typing.

const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !isUndo;
  const scrollsTable = event.target.matches("table") && event.key.startsWith("Arrow");
  if (isChord || scrollsTable || event.repeat || document.body.inert || isField(event.target)) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (isField(target) || target.matches("summary")) target.focus();
  if (target.matches("input:not([type=checkbox])")) target.select();
  else if (!isField(target)) target.click();
});

for (const details of document.querySelectorAll("details[data-remember]")) {
  details.open = localStorage.getItem(details.id) === "true";
  details.addEventListener("toggle", () => localStorage.setItem(details.id, details.open));
}
