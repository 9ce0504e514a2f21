// Puts the cursor where the typing starts. The theme hides the page until it has started, and autofocus would be lost.
export function whenShown(act) {
  if (document.documentElement.hasAttribute("x-cloak")) requestAnimationFrame(() => whenShown(act));
  else act();
}

whenShown(() => {
  const form = document.querySelector("form[data-focus]");
  (form?.querySelector("[aria-invalid=true]") ?? form?.querySelector("input:not([type=hidden]), select, textarea"))?.focus();
});

// The theme takes every file input for its own widget, and fails on a plain one.
addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), { capture: true });
