// Opening a pair brings each side to the first line that they share.

for (const pair of document.querySelectorAll("details")) {
  pair.addEventListener("toggle", () => {
    for (const side of pair.open ? pair.querySelectorAll(".scrolls") : []) {
      const first = side.querySelector(".here");
      if (first) side.scrollTop += first.getBoundingClientRect().top - side.getBoundingClientRect().top - 40;
    }
  });
}
