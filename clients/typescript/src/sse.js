// Reads one response of Server-Sent Events. EventSource won't do: it sends no token, and hides why it was refused.

/** @import { Fetch } from "./types.js" */
import { errorIn, parseJson } from "./errors.js";

/** @typedef {{ url: string, headers: Record<string, string>, signal: AbortSignal }} StreamRequest */

/**
 * Resolves when the response ends. A message with no name is called "event".
 * @param {StreamRequest} request
 * @param {Fetch | undefined} customFetch
 * @param {(name: string, data: any) => void} onMessage
 */
export function readMessages(request, customFetch, onMessage) {
  const onText = parser(onMessage);
  // React Native's fetch gives nothing until the response ends, but its XMLHttpRequest does.
  const canStream = customFetch || typeof XMLHttpRequest === "undefined" || "body" in Response.prototype;
  return canStream ? readByFetch(request, customFetch ?? fetch, onText) : readByXhr(request, onText);
}

/**
 * @param {StreamRequest} request
 * @param {Fetch} send
 * @param {(text: string) => void} onText
 */
async function readByFetch({ url, headers, signal }, send, onText) {
  const response = await send(url, { headers, signal, cache: "no-store" });
  if (!response.ok || !response.body) throw errorIn(response.status, await response.text(), response.headers.get("Retry-After"));
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  for (let chunk; !(chunk = await reader.read()).done; ) onText(decoder.decode(chunk.value, { stream: true }));
}

/**
 * @param {StreamRequest} request
 * @param {(text: string) => void} onText
 * @returns {Promise<void>}
 */
function readByXhr({ url, headers, signal }, onText) {
  return new Promise((resolve, reject) => {
    if (signal.aborted) return resolve();
    const xhr = new XMLHttpRequest();
    let read = 0;
    xhr.onprogress = () => {
      if (xhr.status !== 200) return;
      const text = xhr.responseText.slice(read);
      read += text.length;
      onText(text);
    };
    xhr.onloadend = () => (xhr.status > 200 ? reject(errorIn(xhr.status, xhr.responseText, xhr.getResponseHeader("Retry-After"))) : resolve());
    xhr.open("GET", url);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    signal.addEventListener("abort", () => xhr.abort());
    xhr.send();
  });
}

/**
 * Returns a function that takes the text in pieces of any size. The service sends each message's data as one line.
 * @param {(name: string, data: any) => void} onMessage
 */
export function parser(onMessage) {
  let unfinished = "";
  return (/** @type {string} */ text) => {
    const messages = (unfinished + text).split("\n\n");
    unfinished = messages.pop() ?? "";
    for (const lines of messages.map((message) => message.split("\n"))) {
      const field = (/** @type {string} */ name) => lines.find((line) => line.startsWith(name))?.slice(name.length).trim();
      const data = parseJson(field("data:") ?? "");
      if (data) onMessage(field("event:") ?? "event", data);
    }
  };
}
