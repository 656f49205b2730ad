// The view lives in the address, so Back, Forward and reload all show what they should.
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("th")];
const panel = byId("panel");
const collator = new Intl.Collator(undefined, { numeric: true });
const CONTROLS = ["search", "flag", "mistake"];
const HIDDEN = `hide names in ${location.pathname}`;

const currentView = () => new URLSearchParams(location.hash.slice(1));
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[-,\s]+/g, " ").trim().toLowerCase();
const listedRows = () => [...body.rows].filter((row) => !row.hidden);
const alias = (row) => row.querySelector(".alias").textContent;
const statuses = new Set(["late", ...rows.flatMap((row) => row.dataset.flags.split("|")).map(plain)]);

// An earlier entry in the history must not bring the names back, so this is not in the address.
const namesAreHidden = () => localStorage.getItem(HIDDEN) !== null;

function change(changes, method = "replaceState") {
  const view = currentView();
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  const pushed = changes.open ? "opened here" : null;
  history[method](method === "pushState" ? pushed : history.state, "", `#${view}`);
  show();
}

// The best way of matching that finds anyone is the only one used: "Ng" is a name before it is in "string".
function found(text) {
  const names = (row) => ` ${plain(namesAreHidden() ? alias(row) : row.dataset.names)} `;
  const words = (row) => ` ${plain(`${row.dataset.flags} ${row.dataset.mistakes} ${row.dataset.words}`.replaceAll("|", " "))} `;
  const parts = text.split(" ");
  if (statuses.has(text)) return rows.filter((row) => row.dataset.flags.split("|").map(plain).includes(text));
  const ways = [
    (row) => parts.every((part) => names(row).includes(` ${part} `)),
    (row) => words(row).includes(` ${text} `),
    (row) => parts.every((part) => names(row).includes(` ${part}`)),
    (row) => parts.every((part) => names(row).includes(part)),
    (row) => words(row).includes(` ${text}`),
  ];
  return ways.map((way) => rows.filter(way)).find((matching) => matching.length) ?? [];
}

function filter(view) {
  const text = plain(view.get("search") ?? "");
  const matching = new Set(text ? found(text) : rows);
  const has = (list, wanted) => !wanted || list.split("|").includes(wanted);
  for (const row of rows) {
    const chosen = has(row.dataset.mistakes, view.get("mistake")) && has(row.dataset.flags, view.get("flag"));
    row.hidden = !(chosen && matching.has(row));
  }
  byId("shown").textContent = `${listedRows().length} of ${rows.length}`;
  forAll.querySelector(".action").textContent = `Give to ${counted(listedRows().length, "student")}`;
}

// Alphabetical order would give names away, so while they are hidden the aliases set the order.
function sort(view) {
  const sorted = namesAreHidden() ? [...rows].sort((a, b) => collator.compare(alias(a), alias(b))) : [...rows];
  const heading = headings[view.get("sort")];
  const sign = view.has("down") ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  if (heading) {
    const byAlias = namesAreHidden() && heading.cellIndex < 2;
    const key = (row) => (byAlias ? alias(row) : row.cells[heading.cellIndex].textContent.trim());
    const number = (text) => (isNaN(parseFloat(text)) ? -Number.MAX_VALUE : parseFloat(text));
    const compare = heading.classList.contains("number") ? (a, b) => number(a) - number(b) : collator.compare;
    sorted.sort((a, b) => sign * compare(key(a), key(b)));
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
  }
  if (sorted.some((row, place) => body.rows[place] !== row)) body.append(...sorted);
}

function showPanel(name) {
  const template = name && byId(name);
  if (!template?.content) return panel.close();
  if (panel.open && panel.dataset.name === name) return;
  const detail = byId("detail");
  detail.replaceChildren(template.content.cloneNode(true));
  byId("heading").replaceChildren(detail.querySelector("h2"));
  for (const input of detail.querySelectorAll(".input")) {
    input.append(document.querySelector(`template[data-case="${CSS.escape(input.dataset.case)}"]`).content.textContent);
  }
  panel.dataset.name = name;
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
  showForm();
}

function show() {
  const view = currentView();
  // A search that was typed while names were shown may be one, and may come back with Forward.
  if (namesAreHidden() && view.has("search") && !view.has("hidden")) return change({ search: "" });
  document.body.classList.toggle("anonymous", namesAreHidden());
  byId("hide-names").checked = namesAreHidden();
  for (const id of CONTROLS) byId(id).value = view.get(id) ?? "";
  filter(view);
  if (!panel.open) sort(view); // Marking changes grades, and must not change who comes next.
  showPanel(view.get("open"));
}

function closePanel(event) {
  event?.preventDefault();
  panel.close();
  if (history.state === "opened here") history.back();
  else change({ open: "" });
}

function listOnly(changes) {
  change({ search: "", flag: "", mistake: "", ...changes }, "pushState");
  byId("students").scrollIntoView();
}

document.querySelector("main").addEventListener("click", ({ target }) => {
  const { open, flag, code } = target.closest("[data-open], [data-flag], [data-code]")?.dataset ?? {};
  if (open) change({ open }, "pushState");
  else if (flag || code) listOnly({ flag, mistake: code });
});
for (const heading of headings) {
  heading.addEventListener("click", () => {
    change({ sort: String(heading.cellIndex), down: heading.ariaSort === "ascending" ? "1" : "" });
  });
}
for (const id of CONTROLS) {
  byId(id).addEventListener("input", () => {
    change({ [id]: byId(id).value, hidden: namesAreHidden() && byId("search").value ? "1" : "" });
  });
}
byId("hide-names").addEventListener("change", ({ target }) => {
  if (target.checked) localStorage.setItem(HIDDEN, "");
  else localStorage.removeItem(HIDDEN);
  change({ search: "" });
});
panel.addEventListener("click", (event) => {
  const other = event.target.closest("[data-open]");
  if (other) return change({ open: other.dataset.open });
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  byId(link.hash.slice(1)).scrollIntoView({ block: "center" });
});
panel.addEventListener("cancel", closePanel);
byId("close").addEventListener("click", closePanel);
addEventListener("popstate", show);
addEventListener("pageshow", show);
show();
