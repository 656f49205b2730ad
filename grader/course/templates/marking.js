// The forms for one student and for everyone listed, and Save.
const byId = (id) => document.getElementById(id);
const [forOne, forAll] = [byId("for-one"), byId("for-all")];
const studentOf = (row) => data.students[row.dataset.open];
const openStudent = () => data.students[byId("panel").dataset.name];
const typedIn = (input) => (input.type === "checkbox" ? (input.checked ? "yes" : "") : input.value);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const editedFields = (student) => data.fields.filter((field) => editOf(student, field));
const hasUnsaved = (student) => editedFields(student).some((field) => isUnsaved(editOf(student, field)));
let beforeGiving;

// Another tab may have changed the edits, so they are read afresh.
function editing(act) {
  loadEdits();
  act();
  storeEdits();
  showDecisions();
}

function gradeInWords(student) {
  const { points, lacks } = gradeOf(student);
  if (points === "EX") return "Excused.";
  if (points === "") return "No grade.";
  const grade = `${points} / ${data.total}`;
  if (student.inFile.override) return `Final grade: ${grade}, by the override in your file.`;
  if (lacks.length) return `Grade so far: ${grade}, without ${lacks.join(" or ")}.`;
  return `Final grade: ${grade}${points > data.total ? ", which is over the total" : ""}.`;
}

function showRow(row) {
  const student = studentOf(row);
  const { points, lacks } = problemWith(student) ? { points: "?", lacks: [] } : gradeOf(student);
  row.querySelector(".grade b").textContent = points;
  row.querySelector(".grade small").textContent = lacks.length ? " so far" : "";
  const told = (field) => {
    const value = valueOf(student, field);
    if (!value) return `no ${LABELS[field]}`;
    return field in data.ranges ? `${LABELS[field]} ${Number(value)}` : LABELS[field];
  };
  const edited = editedFields(student).map(told).join(", ");
  row.querySelector(".edit").textContent = edited && `${hasUnsaved(student) ? "unsaved" : "saved"}: ${edited}`;
}

function conflictItem({ key, edit, student, field }) {
  const quoted = (value) => (value ? `"${value}"` : "nothing");
  const choice = (textContent, act) => element("button", { className: "link", textContent, onclick: () => editing(act) });
  const item = element("li");
  item.append(
    `${student.name}, ${LABELS[field]}: the file has ${quoted(student.inFile[field])}, and you entered ${quoted(edit.value)} here. `,
    choice("Keep the file's", () => delete edits[key]),
    " or ",
    choice("use mine", () => decide(student, field, edit.value)),
  );
  return item;
}

function showSaving() {
  const all = allEdits();
  const disputed = all.filter((one) => one.disputed);
  const unsaved = new Set(all.filter((one) => !one.disputed && isUnsaved(one.edit)).map((one) => one.student));
  const states = [];
  if (unsaved.size) states.push(`Unsaved decisions for ${counted(unsaved.size, "student")}.`);
  else if (all.length > disputed.length) states.push("Saved, and not yet in the grades.");
  if (disputed.length) states.push(`A newer file differs from ${counted(disputed.length, "decision")} made here, and stands unless you choose.`);
  byId("saving").hidden = !all.length;
  byId("discard").hidden = !unsaved.size;
  byId("unsaved").textContent = states.join(" ");
  byId("conflicts").replaceChildren(...disputed.map(conflictItem));
}

function showDecisions() {
  document.querySelectorAll("#students tbody tr").forEach(showRow);
  showSaving();
  const student = openStudent();
  if (!student) return;
  byId("grade").textContent = problemWith(student) || gradeInWords(student);
  byId("grade").className = problemWith(student) ? "added" : "";
  byId("state").textContent = hasUnsaved(student) ? "Unsaved" : "";
  byId("panel").classList.toggle("edited", editedFields(student).length > 0);
}

function offerComments() {
  const counts = new Map();
  for (const student of students.values()) {
    const comment = valueOf(student, "comment").replaceAll("\n", " ");
    if (comment) counts.set(comment, (counts.get(comment) ?? 0) + 1);
  }
  const commonest = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  byId("comments").replaceChildren(...commonest.map((value) => element("option", { value })));
}

function showForm() {
  const student = openStudent();
  forOne.hidden = !student;
  if (!student) return;
  for (const field of data.fields) {
    if (field === "seen") forOne.seen.checked = valueOf(student, field) !== "";
    else forOne[field].value = valueOf(student, field).replaceAll("\n", " ");
  }
  offerComments();
  showDecisions();
  forOne[data.fields[0]].focus({ preventScroll: true });
  forOne[data.fields[0]].select();
}

function moveOn(step) {
  if (problemWith(openStudent())) return;
  const listed = listedRows();
  const next = listed[listed.findIndex((row) => studentOf(row) === openStudent()) + step];
  if (next) change({ open: next.dataset.open });
  else closePanel();
}

// Adjustments and comments add up, so that one decision for many undoes no other.
function give(student, typed) {
  const [manual, adjustment, comment] = ["manual", "adjustment", "comment"].map((field) => valueOf(student, field));
  if (typed.manual && (!manual || typed.replace)) decide(student, "manual", typed.manual);
  if (typed.adjustment) decide(student, "adjustment", (Number(adjustment) + Number(typed.adjustment)).toFixed(6));
  if (typed.comment && !comment.includes(typed.comment)) decide(student, "comment", `${comment} ${typed.comment}`);
  if (typed.seen) decide(student, "seen", "yes");
}

function giveToAll() {
  const typed = Object.fromEntries([...new FormData(forAll)].map(([name, value]) => [name, tidied(name, value)]));
  const listed = [...new Set(listedRows().map(studentOf))];
  const before = structuredClone(edits);
  for (const student of listed) give(student, typed);
  const refused = listed.find(problemWith);
  if (refused) {
    byId("given").textContent = `Given to nobody. ${refused.name}: ${problemWith(refused)}`;
    edits = before;
    return;
  }
  const kept = listed.filter((student) => typed.manual && valueOf(student, "manual") !== typed.manual).length;
  byId("given").textContent = `Given to ${counted(listed.length, "student")}.${kept ? ` ${kept} kept the manual points that they had.` : ""}`;
  beforeGiving = before;
  byId("undo").hidden = false;
  forAll.reset();
}

function endUndo() {
  byId("undo").hidden = true;
  byId("given").textContent = "";
}

function save() {
  const refused = Object.keys(data.students).find((name) => problemWith(data.students[name]));
  if (refused) return change({ open: refused }, "pushState");
  element("a", { href: URL.createObjectURL(wholeFile()), download: data.file.name }).click();
  for (const { edit, disputed } of allEdits()) {
    if (!disputed) Object.assign(edit, { saved: edit.value, stamp: data.file.stamp });
  }
  endUndo();
}

function discard() {
  for (const { key, edit, disputed } of allEdits()) {
    if (!disputed && edit.saved === undefined) delete edits[key];
    else if (!disputed) edit.value = edit.saved;
  }
  endUndo();
}

forOne.addEventListener("input", ({ target }) => {
  endUndo();
  editing(() => decide(openStudent(), target.name, typedIn(target)));
});
forOne.addEventListener("submit", (event) => {
  event.preventDefault();
  moveOn(1);
});
forOne.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.shiftKey) return;
  event.preventDefault();
  moveOn(-1);
});
forAll.addEventListener("submit", (event) => {
  event.preventDefault();
  editing(giveToAll);
});
byId("together").addEventListener("toggle", offerComments);
byId("previous").addEventListener("click", () => moveOn(-1));
byId("undo").addEventListener("click", () => {
  endUndo();
  editing(() => (edits = beforeGiving));
});
byId("save").addEventListener("click", () => editing(save));
byId("discard").addEventListener("click", () => confirm("Discard every unsaved decision?") && editing(discard));
// A tab that is left open from an earlier run would save that run's file.
addEventListener("storage", ({ key }) => {
  if (key === STAMP) return location.reload();
  if (key !== EDITS) return;
  loadEdits();
  endUndo();
  showDecisions();
});
catchUpWithFile();
showDecisions();
