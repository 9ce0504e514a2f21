{% load static %}// Shows pushes, and opens what they are about. It caches nothing, so /play is never stale.

function addressOf({ kind, table_id, tournament_id }) {
  if (kind?.startsWith("friend_")) return "/play?show=friends";
  if (table_id && kind !== "invited") return `/play?table=${encodeURIComponent(table_id)}`;
  return tournament_id ? `/play?tournament=${encodeURIComponent(tournament_id)}` : "/play";
}

async function open(address) {
  const url = new URL(address, location.origin).href;
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  await (windows.find((each) => each.url === url)?.focus() ?? clients.openWindow(url));
}

addEventListener("install", () => skipWaiting());

addEventListener("push", (event) => {
  const { title, body, tag, data } = event.data.json();
  event.waitUntil(registration.showNotification(title, { body, tag, data, renotify: true, icon: "{% static 'web/icon-192.png' %}" }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(addressOf(event.notification.data)));
});
