"use strict";
// What staff decide on the page: where it is kept, what it comes to, and the file that it makes.
const data = JSON.parse(document.getElementById("marking").textContent);
const students = new Map(Object.values(data.students).map((student) => [student.id, student]));
const LABELS = { manual: "manual points", adjustment: "adjustment", days_late: "days late", comment: "comment", seen: "seen" };
const EDITS = `decisions on ${data.title} in ${location.pathname}`;
const STAMP = `version of the file behind ${location.pathname}`;

// An edit has its `value`, and the file's value that it goes `over`. Once it has been downloaded it
// has that value as `saved`, and the `stamp` that the file then had.
let edits;
const keyOf = (student, field) => JSON.stringify([student.id, field]);
const loadEdits = () => (edits = JSON.parse(localStorage.getItem(EDITS) ?? "{}"));
const storeEdits = () => localStorage.setItem(EDITS, JSON.stringify(edits));
const isUnsaved = (edit) => edit.value !== edit.saved;

// The file has moved on without this edit, so it counts only if staff say so.
function isDisputed(edit, inFile) {
  return edit.over !== inFile || (edit.saved !== undefined && edit.stamp !== data.file.stamp);
}

function allEdits() {
  return Object.entries(edits).flatMap(([key, edit]) => {
    const [id, field] = JSON.parse(key);
    const student = students.get(id);
    return student ? [{ key, edit, student, field, disputed: isDisputed(edit, student.inFile[field]) }] : [];
  });
}

function editOf(student, field) {
  const edit = edits[keyOf(student, field)];
  return edit && !isDisputed(edit, student.inFile[field]) ? edit : undefined;
}

const valueOf = (student, field) => editOf(student, field)?.value ?? student.inFile[field];
const rounded = (points, places = 2) => Number((points + 0.1 ** (places + 5)).toFixed(places));

function tidied(field, typed) {
  const text = typed.trim();
  const isNumber = field in data.ranges && /^[-+]?(\d+\.?\d*|\.\d+|\d+,\d\d?)$/.test(text);
  return isNumber ? String(rounded(Number(text.replace(",", ".")), 6)) : text;
}

function decide(student, field, typed) {
  const edit = { ...editOf(student, field), value: tidied(field, typed), over: student.inFile[field] };
  if (edit.value === edit.over && edit.saved === undefined) delete edits[keyOf(student, field)];
  else edits[keyOf(student, field)] = edit;
}

// Forget what a newer file has taken in.
function catchUpWithFile() {
  loadEdits();
  for (const { key, edit, student, field } of allEdits()) {
    const inFile = student.inFile[field];
    if (edit.saved !== undefined && edit.stamp === data.file.stamp) continue;
    if (edit.value === inFile) delete edits[key];
    else if (edit.saved === inFile) edits[key] = { value: edit.value, over: inFile };
  }
  storeEdits();
  localStorage.setItem(STAMP, data.file.stamp);
}

// The same sum as `final_grade`, in final.py.
function gradeOf(student) {
  const number = (field) => (valueOf(student, field) === "" ? null : Number(valueOf(student, field)));
  if (student.inFile.excused) return { points: "EX", lacks: [] };
  if (number("override") !== null) return { points: rounded(number("override")), lacks: [] };
  const [manual, adjustment] = [number("manual"), number("adjustment")];
  const score = student.absent && (manual ?? adjustment) !== null ? 0 : student.score;
  if (score === null) return { points: "", lacks: [] };
  const days = number("days_late") ?? student.daysByTheClock;
  const lacks = [];
  if (data.fields.includes("manual") && manual === null) lacks.push(LABELS.manual);
  if (data.fields.includes("days_late") && student.late && days === null) lacks.push(LABELS.days_late);
  const charged = Math.max(0, Math.ceil(rounded((days ?? 0) - (number("extension_days") ?? 0), 6)));
  const penalty = rounded((data.total * Math.min(data.late.max_percent, data.late.percent_per_day * charged)) / 100);
  return { points: Math.max(0, rounded(score + (manual ?? 0) + (adjustment ?? 0) - penalty)), lacks };
}

// Return what `wsgrade class` would refuse, or nothing.
function problemWith(student) {
  for (const field of data.fields.filter((field) => field in data.ranges)) {
    const [text, [least, most]] = [valueOf(student, field), data.ranges[field]];
    const fits = /^-?\d+(\.\d+)?$/.test(text) && least <= Number(text) && Number(text) <= most;
    if (text && !fits) return `The ${LABELS[field]} must be a number from ${least} to ${most}.`;
  }
  if (Number(valueOf(student, "adjustment")) > 0 && gradeOf(student).points > data.mostGrade) {
    return "That is over twice the total. Is it mistyped?";
  }
  return "";
}

// A spreadsheet shows a cell that starts with an apostrophe as text.
function asCell(text) {
  const isFormula = /^'*[=+\-@\uff1d\uff0b\uff0d\uff20]/.test(text) && !/^[-+]?\d+([.,]\d+)?$/.test(text);
  const cell = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function wholeFile() {
  const { above, columns, rows } = structuredClone(data.file);
  const added = new Map();
  function put(row, column, value) {
    if (!columns.includes(column)) [columns, above.at(-1)].forEach((titles) => titles.push(column));
    row[columns.indexOf(column)] = value;
  }
  for (const { edit, student, field } of allEdits().filter(({ disputed }) => !disputed)) {
    if (student.row === null && !added.has(student)) {
      added.set(student, []);
      put(added.get(student), "id", student.id);
      if (columns.includes("student")) put(added.get(student), "student", student.name);
    }
    put(rows[student.row] ?? added.get(student), field, edit.value);
  }
  const below = [...Object.values(rows), ...added.values()].map((row) => columns.map((_, place) => row[place] ?? ""));
  const text = [...above, ...below].map((row) => `${row.map(asCell).join(",")}\r\n`).join("");
  // A byte that was not UTF-8, in a column that the kit does not read, goes back as it came.
  const pieces = text.split(/([\udc80-\udcff])/u).map((piece, n) => (n % 2 ? Uint8Array.of(piece.charCodeAt(0)) : piece));
  return new Blob(["\ufeff", ...pieces], { type: "text/csv" });
}
