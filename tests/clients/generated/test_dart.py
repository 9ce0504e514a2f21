"""One test for each client, so that parallel workers don't generate it twice."""

import json

import pytest

from tests.clients.generated import guide
from tests.clients.generated.answers import grown, said, serving
from tests.clients.generated.document import BARE, camel_case, surprises

pytestmark = pytest.mark.slow


class DartProject:
    def __init__(self, client):
        self.dart, self.client = guide.program("dart"), client
        packages = [{"name": path.name, "rootUri": path.as_uri()} for path in (guide.HERE / "dart/stand_ins").iterdir()]
        packages.append({"name": "whist_api", "rootUri": (client / "lib").as_uri()})
        (client / "packages.json").write_text(json.dumps({"configVersion": 2, "packages": packages}))

    def run(self, source, *arguments):
        """Asserts are on, as in Flutter's debug build."""
        (self.client / "main.dart").write_text(source)
        options = ["--enable-asserts", f"--packages={self.client / 'packages.json'}"]
        return guide.run(self.dart, "--disable-dart-dev", *options, self.client / "main.dart", *arguments)

    def read(self, arguments):
        return said(json.loads(self.run((guide.HERE / "dart/read.dart").read_text(), *arguments)))

    def bare_requests(self):
        lines = []
        for name, body in BARE.items():
            given = ", ".join(f"{field}: given.{field}" for field in map(camel_case, body))
            lines.append(f"for (final given in [{name}.fromJson({json.dumps(body)})!]) '{name}': {name}({given}),")
        imports = "import 'dart:convert'; import 'package:whist_api/api.dart';"
        return json.loads(self.run(f"{imports} void main() => print(jsonEncode({{{' '.join(lines)}}}));"))


def test_with_our_settings_it_plays_reads_every_event_and_outlives_the_document(service, game, tmp_path):
    project = DartProject(guide.generate("dart", tmp_path))
    for variant in ("classic", "norwegian"):
        guide.assert_played(project.run(guide.code("dart"), service.url, variant))
    assert project.read(game.arguments) == said(game.answers)
    with serving(grown(game.with_house_rules)) as arguments:
        assert project.read(arguments) == said(grown(game.with_house_rules, "unknown_default_open_api"))
    assert surprises(project.bare_requests()) == {}


def test_with_no_settings_it_still_plays_and_erases_nothing(service, game, tmp_path):
    guide.program("java")
    options = ["-g", "dart", "-p", "pubName=whist_api", "-i", "docs/openapi.json", "-o", tmp_path]
    guide.run(guide.program("openapi-generator-cli"), "generate", *options)
    project = DartProject(tmp_path)
    guide.assert_played(project.run(guide.code("dart"), service.url, "norwegian"))
    assert project.read(game.arguments) == said(game.answers)
    # The service refuses these whole, for their null `name`.
    patches = {"TournamentSettings", "ClubSettings", "SeasonSettings", "MemberChanges"}
    found = surprises(project.bare_requests())
    assert {field.partition(".")[0] for field in found} == patches
    assert {found[f"{patch}.name"] for patch in patches} == {None}
