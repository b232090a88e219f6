"use strict";

// Only one page of the matching rows is laid out, which keeps thousands of results quick.
function makeFilterable(section) {
  const rows = [...section.querySelectorAll(".result")];
  const search = section.querySelector("input[type=search]");
  const chips = [...section.querySelectorAll("[aria-pressed]")];
  const more = section.querySelector("[data-more]");
  const page = Number(section.dataset.page);
  let outcome = "";
  let texts;
  let room;

  function show(most) {
    room = most;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length) texts ??= rows.map((row) => row.textContent.toLowerCase());
    let matches = 0;
    rows.forEach((row, index) => {
      const fits = (!outcome || row.dataset.outcome === outcome) && words.every((word) => texts[index].includes(word));
      const hidden = !fits || ++matches > room;
      if (row.hidden !== hidden) row.hidden = hidden;
    });
    more.hidden = matches <= room;
    const status = matches ? `Showing ${Math.min(matches, room)} of ${matches}` : "Nothing matches.";
    section.querySelector("[role=status]").textContent = status;
  }

  search.addEventListener("input", () => show(page));
  more.addEventListener("click", () => show(room + 5 * page));
  for (const chip of chips) {
    chip.addEventListener("click", () => {
      outcome = chip.value;
      for (const other of chips) other.setAttribute("aria-pressed", other === chip);
      show(page);
    });
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea")) return;
    event.preventDefault();
    search.focus();
  });
  // Paper cannot be clicked: print every match, with the evidence of those that did not pass.
  addEventListener("beforeprint", () => {
    const before = room;
    show(Infinity);
    const opened = rows.filter((row) => !row.hidden && !row.open && row.dataset.outcome !== "passed");
    for (const row of opened) row.open = true;
    const restore = () => {
      for (const row of opened) row.open = false;
      show(before);
    };
    addEventListener("afterprint", restore, { once: true });
  });
  show(page);
}

document.querySelectorAll("[data-page]").forEach(makeFilterable);

addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const command = target.previousElementSibling;
  // Selected as well, for browsers that keep the clipboard from a page served over plain HTTP.
  getSelection().selectAllChildren(command);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(command.textContent);
  target.textContent = "Copied";
});
