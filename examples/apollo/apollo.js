import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from "@apollo/client";
import { GraphQLWsLink } from "@apollo/client/link/subscriptions";
import { TABLE_UPDATED } from "./documents.js";
import { openSocket } from "./socket.js";

export function connect(url, token, cache = new InMemoryCache()) {
  const link = ApolloLink.split(
    ({ operationType }) => operationType === "subscription",
    new GraphQLWsLink(openSocket(url, token)),
    new HttpLink({ uri: url, headers: { authorization: `Bearer ${token}` } }),
  );
  return new ApolloClient({ link, cache });
}

export function follow(client, id, show, fail) {
  return client
    .subscribe({ query: TABLE_UPDATED, variables: { id } })
    .subscribe(({ data, error }) => (error ? fail(error) : show(data.tableUpdated)));
}
