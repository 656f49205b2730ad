"use strict";
const byId = (id) => document.getElementById(id);
const body = document.querySelector("tbody");
const rows = [...body.rows];
const collator = new Intl.Collator(undefined, { numeric: true });

function filter() {
  const text = byId("search").value.trim().toLowerCase();
  const code = byId("mistake").value;
  for (const row of rows) {
    const hasMistake = !code || row.dataset.codes.split(" ").includes(code);
    row.hidden = !(hasMistake && row.textContent.toLowerCase().includes(text));
  }
  byId("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function sortBy(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  const key = (row) => row.cells[heading.cellIndex].textContent.trim();
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...[...rows].sort((a, b) => sign * compare(key(a), key(b))));
}

// Alphabetical order would give names away, so hiding them also shuffles the rows.
function hideNames() {
  const hidden = byId("hide-names").checked;
  const alias = (row) => row.querySelector(".alias").textContent;
  document.body.classList.toggle("anonymous", hidden);
  byId("search").value = "";
  for (const heading of document.querySelectorAll("th")) heading.ariaSort = null;
  body.append(...(hidden ? [...rows].sort((a, b) => collator.compare(alias(a), alias(b))) : rows));
  filter();
}

function openStudent(row) {
  byId("detail").replaceChildren(byId(`student-${row.dataset.student}`).content.cloneNode(true));
  byId("detail").querySelector(".alias").textContent = row.querySelector(".alias").textContent;
  byId("student").showModal();
  byId("student").scrollTop = 0;
}

rows
  .map((row) => [Math.random(), row])
  .sort((a, b) => a[0] - b[0])
  .forEach(([, row], index) => (row.querySelector(".alias").textContent = `Student ${index + 1}`));
for (const row of rows) row.addEventListener("click", () => openStudent(row));
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
for (const button of document.querySelectorAll("#mistakes button")) {
  button.addEventListener("click", () => {
    byId("mistake").value = button.dataset.code;
    byId("search").value = "";
    filter();
    byId("students").scrollIntoView();
  });
}
byId("search").addEventListener("input", filter);
byId("mistake").addEventListener("change", filter);
byId("hide-names").addEventListener("change", hideNames);
byId("close").addEventListener("click", () => byId("student").close());
hideNames();
