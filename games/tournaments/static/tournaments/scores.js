// The score sheet, from the keyboard. The server checks everything again; this only saves keystrokes.
import { whenShown } from "./forms.js";

const sheet = document.querySelector("form[data-draft]");
const boxes = [...sheet.querySelectorAll("input[data-box]")];
const save = sheet.querySelector("[data-save]");
const typed = new Set();

const opposite = (box) => box.closest(".hand")?.querySelector(`[data-box=${{ ns: "ew", ew: "ns" }[box.dataset.box]}]`);
const isCount = (text) => /^\d+$/.test(text.trim());

function fillOpposite(box) {
  const other = opposite(box);
  if (!other) return;
  const tricks = Number(box.closest(".hand").dataset.tricks);
  const fits = isCount(box.value) && Number(box.value) <= tricks;
  // Two numbers that were both typed are a check on the paper, so neither is overwritten.
  if (!typed.has(other)) other.value = fits ? tricks - Number(box.value) : "";
  const wrong = box.value !== "" && !(fits && Number(box.value) + Number(other.value) === tricks);
  for (const each of [box, other]) each.setAttribute("aria-invalid", wrong);
}

// A draft remembers what the server showed in each box, so it never hides a score that was saved since.
// It also remembers how many results the table had had, so it never brings back one that was taken out.
const version = (box) => box.closest("tr").dataset.version;
const draftKey = (box) => `whist:${sheet.dataset.draft}:${box.name}`;
// These boxes were typed before the table's result was saved. As a draft they would pass for a correction of it.
const isContested = (box) => box.closest("tr").hasAttribute("data-contested");

function keepDraft(box) {
  if (box.value === box.dataset.saved || isContested(box)) localStorage.removeItem(draftKey(box));
  else localStorage.setItem(draftKey(box), JSON.stringify({ saved: box.dataset.saved, version: version(box), value: box.value }));
}

function restoreDrafts() {
  let restored = false;
  for (const box of boxes) {
    const draft = JSON.parse(localStorage.getItem(draftKey(box)));
    if (draft?.saved === box.dataset.saved && draft.version === version(box) && box.value === box.dataset.saved) {
      box.value = draft.value;
      restored = true;
    }
    keepDraft(box);
  }
  sheet.querySelector("[data-restored]").hidden = !restored;
}

function dropDrafts() {
  for (const box of boxes) {
    box.value = box.dataset.saved;
    keepDraft(box);
  }
  restoreDrafts();
}

sheet.querySelector("[data-restored] button").addEventListener("click", dropDrafts);
sheet.querySelector(".consequences a")?.addEventListener("click", dropDrafts);

function focusOn(element) {
  element?.focus();
  element?.scrollIntoView({ block: "nearest" });
  element?.select?.();
}

function onwards(box) {
  const skipped = box.dataset.box === "ns" && box.value !== "" ? opposite(box) : null;
  const column = box.dataset.box === "total" ? boxes.filter((each) => each.dataset.column === box.dataset.column) : boxes;
  // An extra hand is seldom played: it is reached with Tab, or when the server asks for it.
  const isSpare = (each) => each.hasAttribute("data-optional") && !box.hasAttribute("data-optional");
  const wanted = (each) => each !== skipped && (box.dataset.box === "total" || !isSpare(each));
  return column.slice(column.indexOf(box) + 1).find(wanted) ?? save;
}

function inRow(box, step) {
  const rows = [...new Set(boxes.map((each) => each.closest("tr")))];
  const own = (row) => [...(row?.querySelectorAll("input[data-box]") ?? [])];
  const row = box.closest("tr");
  const next = own(rows[rows.indexOf(row) + step]);
  return box.dataset.box === "total" ? next[own(row).indexOf(box)] : next[0];
}

sheet.addEventListener("input", ({ target: box }) => {
  if (!box.dataset.box) return;
  if (box.value === "") typed.delete(box);
  else typed.add(box);
  box.removeAttribute("aria-invalid");
  fillOpposite(box);
  for (const each of [box, opposite(box)]) if (each) keepDraft(each);
});

sheet.addEventListener("keydown", (event) => {
  const box = event.target;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) sheet.requestSubmit(save);
  else if (!box.dataset.box) return;
  else if (event.key === "Enter") focusOn(onwards(box));
  else if (event.key === "ArrowDown") focusOn(inRow(box, 1) ?? save);
  else if (event.key === "ArrowUp") focusOn(inRow(box, -1));
  else return;
  event.preventDefault();
});

restoreDrafts();
const wanted = boxes.filter((box) => !box.hasAttribute("data-optional") && box.dataset.box !== "honours");
const first = sheet.querySelector("[aria-invalid=true], [data-contested] [data-box]") ?? wanted.find((box) => box.value === "") ?? boxes[0];
// Moving to a box would scroll a question out of sight.
if (!sheet.querySelector(".consequences")) whenShown(() => focusOn(first));
