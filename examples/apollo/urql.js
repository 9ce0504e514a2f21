import { Client, cacheExchange, fetchExchange, subscriptionExchange } from "@urql/core";
import { TABLE_UPDATED } from "./documents.js";
import { openSocket } from "./socket.js";

export function connect(url, token) {
  const socket = openSocket(url, token);
  const forwardSubscription = (request) => ({
    subscribe: (sink) => ({ unsubscribe: socket.subscribe(request, sink) }),
  });
  return new Client({
    url,
    fetchOptions: { headers: { authorization: `Bearer ${token}` } },
    exchanges: [cacheExchange, fetchExchange, subscriptionExchange({ forwardSubscription })],
  });
}

export function follow(client, id, show, fail) {
  return client
    .subscription(TABLE_UPDATED, { id })
    .subscribe(({ data, error }) => (error ? fail(error) : show(data.tableUpdated)));
}
