import json

import pytest

from tests.clients.generated import guide
from tests.clients.generated.answers import classes_in, grown, said, serving
from tests.clients.generated.document import BARE, surprises

BARE_REQUESTS = """
import json, sys
from whist_api import models

sent = {}
for name, body in json.loads(sys.argv[1]).items():
    given = getattr(models, name).from_dict(body)
    required = [field.name for field in given.__attrs_attrs__ if field.init][: len(body)]
    sent[name] = type(given)(*(getattr(given, field) for field in required)).to_dict()
print(json.dumps(sent))
"""


@pytest.mark.slow
def test_it_plays_reads_every_event_and_outlives_the_document(service, game, tmp_path):
    client = guide.generate("python", tmp_path / "client")

    def run(source, *arguments):
        # The generator's own environment has all that its clients need.
        python = guide.program("openapi-python-client").with_name("python")
        return guide.run(python, "-c", source, *arguments, PYTHONPATH=str(client))

    def assert_reads(arguments, answers):
        read = json.loads(run((guide.HERE / "read.py").read_text(), *arguments))
        assert read.pop("classes") == classes_in(answers)
        assert said(read) == said(answers)

    for variant in ("classic", "norwegian"):
        guide.assert_played(run(guide.code("python"), service.url, variant))
    assert_reads(game.arguments, game.answers)
    with serving(grown(game.with_house_rules)) as arguments:
        assert_reads(arguments, grown(game.with_house_rules))
    assert surprises(json.loads(run(BARE_REQUESTS, json.dumps(BARE)))) == {}
