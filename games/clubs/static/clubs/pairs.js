// Choosing a name swaps it with the one that stood there, so that everyone stays in exactly one pair.
const seats = [...document.querySelectorAll("[data-pairs] select")];
let before = seats.map((seat) => seat.value);

for (const [index, seat] of seats.entries()) {
  seat.replaceChildren(document.querySelector("[data-pairs] template").content.cloneNode(true));
  seat.value = before[index];
  seat.addEventListener("change", () => {
    const other = seats.find((each) => each !== seat && each.value === seat.value);
    if (other) other.value = before[index];
    before = seats.map((each) => each.value);
  });
}
