// Sends forms one at a time. Nothing says "Saved" until the server has it on disk, and what
// could not be saved stays on the screen, and keeps the person on this page.

const state = document.getElementById("state");
const unsaved = new Set();
const halfTyped = new Set(); // forms whose mark is still being typed
const timers = new Map();
let queue = Promise.resolve();

function show(text, kind) {
  state.textContent = text;
  state.className = kind;
}

// What is typed in the other forms outlasts a reload, with the token of what it was typed over.
const typedIn = new Set();
const drafts = `drafts ${location.pathname}`;
const nameOf = (form) =>
  [form.getAttribute("action"), ...["id", "student", "section", "deliverable", "about"].map((name) => new FormData(form).get(name))].join();

function keepDrafts() {
  const kept = [...typedIn].map((form) => [nameOf(form), Object.fromEntries(new FormData(form))]);
  sessionStorage.setItem(drafts, JSON.stringify(Object.fromEntries(kept)));
}

function restoreDrafts() {
  const kept = JSON.parse(sessionStorage.getItem(drafts) ?? "{}");
  sessionStorage.removeItem(drafts);
  for (const form of document.querySelectorAll("form:not([data-autosave], .quiz)")) {
    form.addEventListener("input", () => typedIn.add(form));
    for (const [name, value] of Object.entries(kept[nameOf(form)] ?? {})) {
      form.querySelector(`[name=${name}]`).value = value;
      typedIn.add(form);
      unfold(form);
    }
  }
}

function unfold(element) {
  for (let around = element; around; around = around.parentElement) {
    if (around.matches("details")) around.open = true;
  }
}

function leave(address, said = "", focus = "") {
  keepDrafts();
  sessionStorage.setItem("after", JSON.stringify({ said, focus }));
  unsaved.clear();
  document.body.inert = true; // or a key meant for the next answer would mark this one
  if (address && address !== location.pathname) location.assign(address);
  else location.reload();
}

async function post(form, extra) {
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(extra)]);
  try {
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(form.getAttribute("action"), { method: "POST", body, signal });
    return { status: response.status, ...(await response.json()) };
  } catch {
    return { status: 503, error: "The server did not answer." };
  }
}

function explain(form, extra, { status, error, seen, count, link }) {
  if (status === 422 && "quiet" in form.dataset) return show(error, "plain");
  show(count ? "" : "Not saved", count ? "plain" : "bad");
  const box = document.getElementById("trouble").content.firstElementChild.cloneNode(true);
  const [again, discard] = box.querySelectorAll("button");
  box.firstElementChild.textContent = count ? error : `Not saved. ${error}`;
  again.textContent = count ? "Go ahead" : seen ? "Keep mine" : "Try again";
  discard.textContent = count ? "Cancel" : seen ? "Take theirs" : "Discard my change";
  again.onclick = () => {
    if (seen) form.elements.seen.value = seen;
    send(form, count ? { ...extra, count } : extra);
  };
  discard.onclick = () => {
    typedIn.delete(form);
    leave();
  };
  if (link) {
    Object.assign(box.querySelector("a"), { href: link, hidden: false });
    again.hidden = discard.hidden = true;
  }
  form.append(box);
  if (count) again.focus();
  else if (seen) box.scrollIntoView({ block: "nearest" });
  const mayPass = status >= 500 || status === 403;
  if (mayPass && "autosave" in form.dataset) sendSoon(form, 3000);
}

function send(form, extra = {}) {
  clearTimeout(timers.get(form));
  timers.delete(form);
  const saves = "autosave" in form.dataset;
  queue = queue.then(async () => {
    if (document.body.inert && !unsaved.has(form)) return;
    if (halfTyped.has(form)) return; // finishing the number sends it all
    if (state.className !== "bad") show("Saving…", "plain");
    const sent = form.dataset.edits;
    const reply = await post(form, extra);
    form.querySelector(".trouble")?.remove();
    if (reply.status !== 200) return explain(form, extra, reply);
    if (reply.seen) form.elements.seen.value = reply.seen;
    for (const [name, value] of Object.entries(reply.shown ?? {})) {
      for (const element of document.querySelectorAll(`[data-shows=${name}]`)) {
        element[element.matches("progress") ? "value" : "textContent"] = value;
      }
    }
    typedIn.delete(form);
    if (form.dataset.edits === sent) unsaved.delete(form);
    if (unsaved.size) return;
    show((saves && reply.said) || "✓ Saved", "good");
    const focus = form.closest("details")?.querySelector("summary").id;
    if (reply.go || reply.reload) leave(reply.go, saves ? "Saved. The rubric has changed." : reply.said, focus);
  });
}

function sendSoon(form, milliseconds) {
  clearTimeout(timers.get(form));
  timers.set(form, setTimeout(send, milliseconds, form));
}

function edited(form, milliseconds) {
  form.dataset.edits = Number(form.dataset.edits ?? 0) + 1;
  unsaved.add(form);
  if (state.className !== "bad") show("Saving…", "plain");
  if (milliseconds) sendSoon(form, milliseconds);
  else send(form);
}

function finishTyping(form) {
  if (halfTyped.delete(form)) edited(form, 0);
}

async function allSaved() {
  for (const form of [...halfTyped]) finishTyping(form);
  for (const form of [...timers.keys()]) send(form);
  await queue;
  document.querySelector(".trouble button")?.focus();
  return !unsaved.size;
}

for (const form of document.querySelectorAll("form[data-autosave]")) {
  form.addEventListener("input", ({ target }) => {
    if (target.name === "points") {
      // Saved key by key, a 15 that is refused would leave a 1 behind.
      halfTyped.add(form);
      unsaved.add(form);
      return show("Press Enter to save", "plain");
    }
    if (target.name === "item") form.elements.points.value = "";
    edited(form, target.type === "checkbox" ? 0 : 600);
  });
  form.addEventListener("focusout", () => document.hasFocus() && finishTyping(form));
  form.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.name === "points" && target.blur());
  form.addEventListener("click", ({ target }) => {
    const fill = target.closest("[data-fill]")?.dataset.fill;
    if (!fill) return;
    for (const [name, value] of Object.entries(JSON.parse(fill))) {
      for (const field of form.querySelectorAll(`[name=${name}]`)) {
        if (field.type === "checkbox") field.checked = value.includes(field.value);
        else field.value = value;
      }
    }
    edited(form, 0);
  });
}

// Ticks are saved all at once, so leaving before that gets the browser's warning.
const quiz = document.querySelector("form.quiz");
let hasNewTicks = false;
quiz?.addEventListener("input", () => (hasNewTicks = true, show("Not saved yet", "plain")));
quiz?.addEventListener("submit", () => (hasNewTicks = false));

addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  if ("autosave" in form.dataset) document.activeElement.blur();
  if ((await allSaved()) && !("autosave" in form.dataset)) {
    send(form, submitter?.name ? { [submitter.name]: submitter.value } : {});
  }
});

addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (!link || hasNewTicks || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest(".trouble")) return leave(link.href);
  const hadChanges = unsaved.size;
  document.body.inert = true;
  if (await allSaved()) return leave(link.href, hadChanges ? "✓ Saved" : "");
  document.body.inert = false;
  document.querySelector(".trouble button")?.focus();
});

addEventListener("beforeunload", (event) => (unsaved.size || hasNewTicks) && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

const { said, focus } = JSON.parse(sessionStorage.getItem("after") ?? "{}");
sessionStorage.removeItem("after");
if (said) show(said, "good");
const summary = document.getElementById(focus);
unfold(summary?.parentElement.parentElement);
restoreDrafts();
summary?.focus();
