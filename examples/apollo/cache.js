// The cache policy: `new InMemoryCache(cachePolicy)`. The query `table(id)` then reads the newest whole table seen.

export const cachePolicy = {
  possibleTypes: {
    Event: [
      "BidMade",
      "BidsTurnedUp",
      "CardPlayed",
      "ConcessionOffered",
      "ContractSet",
      "GameFinished",
      "GameStarted",
      "GameWon",
      "HandDealt",
      "HandScored",
      "PartnersCut",
      "SeatAway",
      "SeatLeft",
      "SeatResumed",
      "SeatTaken",
      "SeatsSwapped",
      "SecretBidMade",
      "TableCreated",
      "TrickWon",
    ],
    Any: [".*"], // Every type inherits the policy of `Any`.
  },
  typePolicies: {
    Any: { merge: combine },
    // Merged by `id`, a list's new `turn` would sit beside the open table's old `hand`. So each answer keeps its copy.
    Table: {
      keyFields: false,
      merge(existing, table, options) {
        const open = table.id && openTable(table.id, options);
        if (open && table.seq && covers(table, options.readField("table", open))) show(table, open, options);
        return combine(existing, table);
      },
    },
    Query: {
      fields: {
        table: {
          keyArgs: ["id"],
          merge: (_, table, options) => show(table, openTable(options.args.id, options), options),
          read: (open, { readField }) => open && readField("table", open),
        },
      },
    },
    Subscription: {
      fields: {
        tableUpdated: {
          merge(_, table, options) {
            show(table, openTable(options.args.tableId, options), options);
            return table;
          },
        },
      },
    },
  },
};

/** No move changes these, so a header that reads them need not ask again. */
const SETTINGS = ["variant", "rules", "preset", "hints", "turnSeconds", "botDelayMs", "inviteCode", "origin", "createdAt"];

const openTable = (id, { toReference }) => toReference(`OpenTable:${id}`);

/** Makes `table` the open table, unless that is newer already. */
function show(table, open, { readField, mergeObjects }) {
  const shown = readField("table", open);
  if (table.seq < shown?.seq) return open;
  const kept = Object.fromEntries(SETTINGS.filter((name) => shown && name in shown).map((name) => [name, shown[name]]));
  return mergeObjects(open, { __typename: "OpenTable", table: { ...kept, ...combine(shown, table) } });
}

/** Two answers that agree on the fields they share are parts of one value. Otherwise the later replaces the earlier. */
function combine(earlier, later) {
  if (!isObject(earlier) || !isObject(later) || !agree(earlier, later)) return later;
  if (Array.isArray(later)) return later.map((item, index) => combine(earlier[index], item));
  const fields = Object.entries(later).map(([name, value]) => [name, combine(earlier[name], value)]);
  return { ...earlier, ...Object.fromEntries(fields) };
}

function agree(a, b) {
  if (!isObject(a) || !isObject(b)) return a === b;
  // The second test sets apart objects that have no `__typename`: references, and values of the scalar JSON.
  if (a.length !== b.length || (!a.__typename && Object.keys(a).length !== Object.keys(b).length)) return false;
  return Object.keys(a).every((name) => (name in b ? agree(a[name], b[name]) : a.__typename));
}

/** Whether `later` has every field that `earlier` has. */
function covers(later, earlier) {
  if (!isObject(earlier) || !isObject(later)) return true;
  return Object.keys(earlier).every((name) =>
    name in later ? covers(later[name], earlier[name]) : Array.isArray(later),
  );
}

const isObject = (value) => typeof value === "object" && value !== null;
