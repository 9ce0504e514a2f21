// A bad network: a TCP proxy on loopback, in front of the service.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** `fate(requestLine)` may return "lose request", "lose answer" or "hang". */
export async function startProxy(test, target, fate = () => {}) {
  const links = new Set();
  const server = createServer((client) => {
    const service = connect(new URL(target).port, "127.0.0.1");
    const link = { request: "", fate: null, cut: () => [client, service].forEach((socket) => socket.destroy()) };
    links.add(link);
    client.on("data", (data) => {
      const line = /^[A-Z]+ \/\S*/.exec(data)?.[0];
      if (line) Object.assign(link, { request: line, fate: fate(line) });
      if (link.fate === "lose request") link.cut();
      else service.write(data);
    });
    service.on("data", (data) => {
      if (link.fate === "lose answer") link.cut();
      else if (link.fate !== "hang") client.write(data);
    });
    for (const socket of [client, service]) socket.on("error", link.cut).on("close", () => links.delete(link) && link.cut());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    server.close();
    links.forEach((link) => link.cut());
  });
  const streams = () => [...links].filter((link) => link.request.includes("/stream"));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cutStreams: () => streams().forEach((link) => link.cut()),
    /** They stay open, and carry nothing. */
    silenceStreams: () => streams().forEach((link) => (link.fate = "hang")),
  };
}
