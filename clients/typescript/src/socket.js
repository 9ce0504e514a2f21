// Reads a stream over a WebSocket. Over HTTP/1.1 a browser allows six responses at once, but hundreds of sockets.

/** @import { Http } from "./http.js" */
import { parser } from "./sse.js";

const MAX_FIRST_MESSAGE_MS = 5000;

/**
 * Resolves when the socket closes, with whether anything came. A browser doesn't say why a handshake failed.
 * @param {Http} http
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {(name: string, data: any) => void} onMessage
 * @returns {Promise<boolean>}
 */
export async function readSocket(http, url, signal, onMessage) {
  const { ticket } = await http.prepare("POST /stream-tickets")();
  if (signal.aborted) return false;
  const socket = new WebSocket(`${url.replace(/^http/i, "ws")}${url.includes("?") ? "&" : "?"}ticket=${encodeURIComponent(ticket)}`);
  const onText = parser(onMessage);
  let wasHeard = false;
  const timer = setTimeout(() => socket.close(), MAX_FIRST_MESSAGE_MS);
  signal.addEventListener("abort", () => socket.close());
  socket.onmessage = ({ data }) => {
    wasHeard = true;
    clearTimeout(timer);
    onText(data);
  };
  await new Promise((resolve) => (socket.onclose = resolve));
  clearTimeout(timer);
  return wasHeard;
}
