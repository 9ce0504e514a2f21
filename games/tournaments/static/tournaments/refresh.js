// Replaces #live with the server's latest, and shows #offline while that cannot be had.
const REFRESH_MS = 5000;

export function autoRefresh(afterChange = () => {}) {
  const live = document.getElementById("live");
  let shown = live.innerHTML;

  async function latest() {
    try {
      const answer = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(15000) });
      return new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("live");
    } catch {
      return null;
    }
  }

  async function refresh() {
    if (!document.hidden) {
      const fresh = await latest();
      document.getElementById("offline").hidden = fresh !== null;
      if (fresh && fresh.innerHTML !== shown) {
        shown = fresh.innerHTML;
        live.replaceChildren(...fresh.childNodes);
        afterChange();
      }
    }
    setTimeout(refresh, REFRESH_MS);
  }

  setTimeout(refresh, REFRESH_MS);
}
