// Keeps a table's page fresh, keeps what is typed, and sends until the service has answered.
// The service ignores a repeat. Halls have plain http and old phones, so this uses nothing that needs more.
const POLL_MS = 3000;
const TIMEOUT_MS = 10000;
const UNSENT = `whist:unsent:${location.pathname}`;

const live = document.getElementById("live");
const refusal = document.getElementById("refusal");
let shown = live.innerHTML;
let unsent = load(UNSENT);
let timer;
let asking;

function load(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The page still works until it is reloaded.
  }
}

// A draft belongs to one match, so it never turns up in another round or after a score was taken out.
const draftKey = (form) => `whist:slip:${form.dataset.draft}`;

function restoreDraft() {
  const form = live.querySelector("form[data-draft]");
  const draft = form && load(draftKey(form));
  if (!draft) return;
  for (const [name, value] of Object.entries(draft)) if (form.elements[name]) form.elements[name].value = value;
  const correction = form.closest("details");
  if (correction) correction.open = true;
}

function lockWhileUnsent() {
  for (const control of live.querySelectorAll("input, select, button")) control.disabled = unsent !== null;
}

function show(page, status, sent) {
  const fresh = page.getElementById("live");
  const said = page.getElementById("refusal").textContent;
  live.dataset.mark = fresh.dataset.mark;
  if (!sent && fresh.innerHTML === shown) return;
  // A form that came back with its mistakes marked stays until something else about the table changes.
  if (status !== 400) shown = fresh.innerHTML;
  const typingIn = !sent && document.activeElement.name;
  const step = () => `${live.querySelector("[name=draw]")?.value} ${live.querySelector("[data-state]")?.dataset.state}`;
  const before = step();
  live.innerHTML = fresh.innerHTML;
  refusal.textContent = said;
  restoreDraft();
  if (step() !== before) scrollTo(0, 0);
  else if (typingIn) document.getElementsByName(typingIn)[0]?.focus();
}

async function ask() {
  const sent = unsent;
  const request = new AbortController();
  const timeout = setTimeout(() => request.abort(), TIMEOUT_MS);
  asking?.abort();
  asking = request;
  clearTimeout(timer);
  let answered = false;
  try {
    const options = sent ? { method: "POST", body: new URLSearchParams(sent.body) } : { headers: { "X-Shown": live.dataset.mark } };
    const answer = await fetch(location.href, { ...options, cache: "no-store", signal: request.signal });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    // Anything but the table's own page, such as a router's login or a busy service, is no answer.
    const isOurs = page.getElementById("live") !== null && answer.status !== 429;
    answered = isOurs || (!sent && answer.status === 204);
    if (isOurs && asking === request) {
      if (sent) keep(UNSENT, (unsent = null));
      if (sent?.draft && answer.ok) keep(sent.draft, null);
      show(page, answer.status, sent);
    }
  } catch {
    // No connection: the next turn tries again.
  }
  clearTimeout(timeout);
  if (asking !== request) return;
  document.getElementById("unsent").hidden = unsent === null;
  document.getElementById("offline").hidden = answered || unsent !== null;
  lockWhileUnsent();
  timer = setTimeout(askIfWanted, POLL_MS);
}

function askIfWanted() {
  if (unsent || !document.hidden) ask();
}

live.addEventListener("input", ({ target: box }) => {
  if (!box.form.dataset.draft) return;
  const changed = [box];
  const hand = box.closest("[data-tricks]");
  if (hand && box.tagName === "INPUT") {
    const other = [...hand.querySelectorAll("input")].find((each) => each !== box);
    const rest = /^\d+$/.test(box.value.trim()) ? hand.dataset.tricks - box.value : -1;
    other.value = rest < 0 ? "" : rest;
    other.removeAttribute("aria-invalid");
    box.setAttribute("aria-invalid", rest < 0 && box.value !== "");
    changed.push(other);
  }
  const draft = load(draftKey(box.form)) ?? {};
  for (const each of changed) draft[each.name] = each.value;
  keep(draftKey(box.form), draft);
});

live.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  unsent = { body: String(new URLSearchParams(new FormData(form))), draft: form.dataset.draft && draftKey(form) };
  keep(UNSENT, unsent);
  refusal.textContent = "";
  lockWhileUnsent();
  ask();
});

document.addEventListener("visibilitychange", askIfWanted);
addEventListener("online", askIfWanted);
restoreDraft();
lockWhileUnsent();
if (unsent) ask();
else timer = setTimeout(askIfWanted, POLL_MS);
