import json
import os

import pytest

from tests.clients.generated import guide
from tests.clients.generated.answers import classes_in, grown, said
from tests.clients.generated.document import BARE, camel_case, surprises


def bare_requests():
    lines = []
    for name, body in BARE.items():
        given = ", ".join(f"{field} = it.{field}" for field in map(camel_case, body))
        read = f'mapper.readValue("""{json.dumps(body)}""", {name}::class.java)'
        lines.append(f'"{name}" to {read}.let {{ {name}({given}) }},\n')
    return f"import whist.models.*\nfun bareRequests() = mapOf<String, Any>({''.join(lines)})"


@pytest.mark.slow
def test_the_models_compile_read_every_event_and_outlive_the_document(game, tmp_path):
    kotlinc, kotlin = guide.program("kotlinc"), guide.program("kotlin")
    client = guide.generate("kotlin", tmp_path / "client") / "src/main/kotlin/whist"
    # The generator's jar has Jackson in it.
    (jackson,) = guide.program("openapi-generator-cli").parents[1].glob("lib/*/*/openapi_generator_cli/*.jar")
    files = {
        "Guide.kt": guide.code("kotlin"),
        "Bare.kt": bare_requests(),
        "today.json": json.dumps(game.answers),
        "later.json": json.dumps(grown(game.with_house_rules)),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    sources = [
        client / "models",
        client / "infrastructure/Serializer.kt",
        guide.HERE / "kotlin",
        *tmp_path.glob("*.kt"),
    ]
    guide.run(kotlinc, "-J-Xmx2g", "-nowarn", "-cp", jackson, "-d", tmp_path / "classes", *sources)
    path = f"{tmp_path / 'classes'}{os.pathsep}{jackson}"
    output = guide.run(
        kotlin, "-Dfile.encoding=UTF-8", "-cp", path, "ReadKt", tmp_path / "today.json", tmp_path / "later.json"
    )

    today, later, sent = map(json.loads, output.splitlines())
    score = game.answers["view"]["score"]
    for read, answers in [(today, game.answers), (later, grown(game.with_house_rules, "unknown_default_open_api"))]:
        assert read.pop("classes") == classes_in(answers)
        assert read.pop("described")[-1] == f"NS {score['ns']}, EW {score['ew']}"
        # Jackson writes an event's tag from its class, and so writes `unknown` for a new one.
        answers = json.loads(json.dumps(answers).replace("revoke_claimed", "unknown"))
        assert said(read) == said(answers)
    assert surprises(sent["bare"]) == {}
    assert (sent["nulls"][0]["turn_seconds"], sent["nulls"][1]["email"]) == (None, None)
