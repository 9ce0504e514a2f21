"""Prints what the generated Python client makes of a table's view, its events and a refused card, as JSON."""

import json
import sys

from whist_api import AuthenticatedClient, models
from whist_api.api.tables import poll_events, table, take_action

url, token, table_id = sys.argv[1:]
client = AuthenticatedClient(url, token=token)
action = models.PlayAction(models.PlayActionType.PLAY, models.Card.SA, turn=9999)
read = {
    "view": table.sync(table_id, client=client),
    "page": poll_events.sync(table_id, client=client),
    "problem": take_action.sync(table_id, client=client, body=action),
}
classes = [type(event).__name__ for event in read["page"].events]
print(json.dumps({name: each.to_dict() for name, each in read.items()} | {"classes": classes}))
