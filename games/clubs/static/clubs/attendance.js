// Counts those who came, and narrows the list to the name that is being looked for.
const form = document.querySelector("[data-attendance]");
const filter = form.querySelector("[data-filter]");
const labels = [...form.querySelectorAll(".ticks label")];
const plain = (text) => text.toLowerCase().replaceAll("æ", "ae").replaceAll("ø", "o").normalize("NFD").replace(/\p{M}/gu, "");

function update() {
  const guests = form.guests?.value.split("\n").filter((line) => line.trim()).length ?? 0;
  form.querySelector("[data-count]").textContent = form.querySelectorAll(".ticks :checked").length + guests;
  const wanted = plain(filter.value.trim());
  for (const label of labels) label.hidden = !plain(label.textContent).includes(wanted);
}

// Enter ticks the only name that is left. It must not send a list that is half done.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  event.preventDefault();
  const shown = labels.filter((label) => !label.hidden);
  if (event.target !== filter || shown.length !== 1 || shown[0].control.disabled) return;
  shown[0].control.checked = true;
  filter.value = "";
  update();
});
form.addEventListener("input", update);
update();
