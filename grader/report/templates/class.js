// What is listed, and in what order, is kept in the address, so that Back and a reload bring it back.
const byId = id => document.getElementById(id), search = byId("search"), body = byId("class").tBodies[0];
const headers = [...byId("class").tHead.rows[0].cells], bars = [...document.querySelectorAll(".bar")];
const collator = new Intl.Collator(undefined, {numeric: true});
// These letters have no accent that could be split off.
const PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe", "’": "'"};
const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[øłđðıßæœ’]/g, letter => PLAIN[letter]);
const students = [...body.rows].map((row, index) => ({row, index, words: fold(row.dataset.words)}));
const cell = (student, column) => student.row.cells[column].textContent.trim();
const SCORE = 2;
let state, sortedBy = "";

function matches(student, word) {
  return word.startsWith("score:") ? cell(student, SCORE) === word.slice(6) : student.words.includes(word);
}

function filter() {
  const text = (state.get("search") || "").trim(), words = fold(text).replace(/score: +/g, "score:").split(/\s+/);
  const chosen = bars.find(bar => bar.dataset.title === state.get("only"));
  const members = chosen && new Set(chosen.dataset.members.split(" "));
  let shown = 0;
  for (const student of students) {
    const wanted = (!members || members.has(String(student.index))) && words.every(word => matches(student, word));
    student.row.hidden = !wanted;
    shown += wanted;
  }
  const title = [chosen?.dataset.title, text && `Search: “${text}”`].filter(Boolean).join(". ");
  for (const bar of bars) bar.setAttribute("aria-pressed", bar === chosen);
  byId("listed").textContent = title || "Everyone";
  byId("count").textContent = `${shown} of ${students.length}`;
  byId("clear").hidden = !title;
  document.body.classList.toggle("filtered", Boolean(title));
}

function sort() {
  const order = state.get("sort") || "", column = Math.abs(order) - 1, sign = Math.sign(order);
  if (order === sortedBy || !headers[column]) return;
  sortedBy = order;
  headers.forEach(header => header.removeAttribute("aria-sort"));
  headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const number = text => isNaN(text) ? -1 : Number(text);
  const compare = column === SCORE ? (a, b) => number(a) - number(b) : collator.compare;
  students.sort((a, b) => sign * compare(cell(a, column), cell(b, column)));
  body.replaceChildren(...students.map(student => student.row));
}

function change(values) {
  for (const [name, value] of Object.entries(values)) value ? state.set(name, value) : state.delete(name);
  sort();
  filter();
  history.replaceState(null, "", `#${state}`);
}

function restore() {
  state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("search") || "";
  sort();
  filter();
}

search.addEventListener("input", () => change({search: search.value}));
byId("clear").addEventListener("click", () => {
  search.value = "";
  change({search: "", only: ""});
  search.focus();
});
bars.forEach(bar => bar.addEventListener("click", () => {
  const again = state.get("only") === bar.dataset.title;
  search.value = "";
  change({search: "", only: again ? "" : bar.dataset.title});
  if (!again) byId("listed").scrollIntoView();
}));
headers.forEach((header, column) => header.addEventListener("click", () => {
  change({sort: Number(sortedBy) === column + 1 ? -column - 1 : column + 1});
}));
addEventListener("pageshow", restore);
addEventListener("hashchange", restore);
restore();
