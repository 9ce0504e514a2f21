// The preview of a list of entrants. It works without this script, with a click more.
const form = document.querySelector("form.preview");

form.addEventListener("change", ({ target }) => {
  const add = form.querySelector("[data-add]");
  // Another sheet or header has other columns to choose from.
  if (target.closest("[data-layout]")) form.requestSubmit(form.querySelector("[value=layout]"));
  else if (add && target.matches("select")) Object.assign(add, { name: "update", textContent: add.dataset.check });
  else if (add && target.type === "checkbox" && !add.name) {
    add.textContent = add.dataset.ticked.replace("{count}", form.querySelectorAll("td :checked").length);
  }
});
