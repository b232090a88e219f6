"use strict";

const MOST_MARKS = 50;
// What every row says alike, and so tells none from another.
const LABELS = "b, h4, .badge, .score, .legend, .command";

function ownTexts(row) {
  const isOwn = (node) => (node.parentElement.closest(LABELS) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT);
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT, isOwn);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

function highlight(row, words) {
  const old = row.querySelectorAll("mark");
  for (const mark of old) mark.replaceWith(mark.textContent);
  if (old.length) row.normalize();
  if (!words.length) return;
  const found = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
  for (const node of ownTexts(row).filter((node) => found.test(node.data))) {
    const parts = node.data.split(found, MOST_MARKS * 2);
    const rest = node.data.slice(parts.join("").length);
    const marked = (textContent) => Object.assign(document.createElement("mark"), { textContent });
    node.replaceWith(...parts.map((part, index) => (index % 2 ? marked(part) : part)), rest);
  }
}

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
    if (words.length) texts ??= rows.map((row) => ownTexts(row).map((node) => node.data).join(" ").toLowerCase());
    let matches = 0;
    rows.forEach((row, index) => {
      const isOfKind = !outcome || (outcome === "failure" ? "failure" in row.dataset : row.dataset.outcome === outcome);
      const fits = isOfKind && words.every((word) => texts[index].includes(word));
      const hidden = !fits || ++matches > room;
      if (row.hidden !== hidden) row.hidden = hidden;
      if (!hidden) highlight(row, words);
    });
    more.hidden = matches <= room;
    const status = matches ? `Showing ${Math.min(matches, room)} of ${matches}` : "Nothing matches.";
    section.querySelector("[role=status]").textContent = status;
    const kind = outcome && chips.find((chip) => chip.value === outcome).firstChild.data.trim();
    const filters = [kind, words.length && `“${search.value.trim()}”`].filter(Boolean).join(" and ");
    const textContent = `Filtered by ${filters}: ${matches} of ${rows.length}.`;
    Object.assign(section.querySelector("[data-filter]"), { hidden: !filters, textContent });
  }

  search.addEventListener("input", () => show(page));
  addEventListener("pageshow", () => show(room)); // The browser may have put the box's text back.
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
