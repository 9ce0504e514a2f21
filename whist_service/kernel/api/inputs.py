"""Reads what callers send, the same way for REST and GraphQL."""

import codecs
import re
from functools import cache
from typing import Any

import msgspec

from whist_service.kernel.errors import Code, Refusal

MAX_BODY_BYTES = 256 * 1024
MAX_NESTING = 16
_MAX_INTEGER = 2**31 - 1
_MAX_LARGE_INTEGER = 2**63 - 1
LARGE_INTEGERS = {"large_integers": True}
"""As a field's `Meta(extra=...)`, lets its JSON hold 64-bit integers. Others must fit 32-bit columns."""
ADVICE = "advice"
"""In a field's `Meta(extra=...)`, the key of what to tell a caller whose value is refused."""
MONTH = msgspec.Meta(
    pattern="^[0-9]{4}-(0[1-9]|1[0-2])$", max_length=7, extra={ADVICE: "write it as YYYY-MM, such as 2027-01"}
)
_MAX_DETAIL_LENGTH = 300
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SURROGATE = re.compile(rb"\\ud[89a-f]", re.IGNORECASE)
_SURROGATE_PAIR = re.compile(rb"\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
_LOCATION = re.compile(r"(?P<cause>.*?)(?: - at (?:`key` in )?`\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_STEP = re.compile(r"([A-Za-z_]\w*)|\[(\d+)\]")
_NAMED_FIELD = re.compile(r"Object (?P<fault>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL)


def read_json(body: bytes) -> Any:
    """Decode a JSON body. An empty one counts as `{}`."""
    try:
        return msgspec.json.decode(body.removeprefix(codecs.BOM_UTF8)) if body.strip() else {}
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = "it holds half a surrogate pair, as in a cut emoji" if _has_half_a_pair(body) else error
        raise Refusal(Code.INVALID, f"The body is not JSON in UTF-8: {cause}.") from None
    except RecursionError:
        raise _too_deep("") from None


def validate(data: object, shape: Any, *, from_text: bool = False) -> Any:
    """Convert plain data to a typed shape. `from_text` reads numbers and booleans from a query string."""
    _check_storable(data, "", 0, shape)
    try:
        converted = msgspec.convert(data, shape, strict=not from_text)
    except msgspec.ValidationError as error:
        raise _explain(str(error), data, shape) from None
    if from_text:  # Only now are its numbers numbers.
        _check_storable(msgspec.structs.asdict(converted), "", 0, shape)
    return converted


def too_large(max_bytes: int) -> Refusal:
    return Refusal(Code.TOO_LARGE, f"The body is over the limit of {max_bytes:,} bytes.")


def _has_half_a_pair(body: bytes) -> bool:
    return _SURROGATE.search(_SURROGATE_PAIR.sub(b"", body)) is not None


def _check_storable(data: object, path: str, depth: int, shape: Any) -> None:
    if isinstance(data, str):
        if _UNSTORABLE.search(data):
            raise _invalid(path, "text may not hold a NUL or half a surrogate pair")
    elif isinstance(data, int):
        if abs(data) > _MAX_INTEGER and not (abs(data) <= _MAX_LARGE_INTEGER and _takes_large_integers(shape, path)):
            raise _invalid(path, "the number is too large")
    elif depth > MAX_NESTING:
        raise _too_deep(path)
    elif isinstance(data, dict):
        for key, value in data.items():
            _check_storable(key, path, depth, shape)
            _check_storable(value, f"{path}.{key}" if path else key, depth + 1, shape)
    elif isinstance(data, list):
        for index, value in enumerate(data):
            _check_storable(value, f"{path}[{index}]", depth + 1, shape)


def _takes_large_integers(shape: Any, path: str) -> bool:
    return path.partition(".")[0] in _large_integer_fields(shape)


@cache
def _large_integer_fields(shape: Any) -> frozenset[str]:
    fields = getattr(msgspec.inspect.type_info(shape), "fields", ())
    return frozenset(each.name for each in fields if getattr(each.type, "extra", None) == LARGE_INTEGERS)


def _explain(message: str, data: object, shape: Any) -> Refusal:
    located = _LOCATION.fullmatch(message)
    cause, path = (located["cause"], located["path"] or "") if located else (message, "")
    if named := _NAMED_FIELD.fullmatch(cause):
        field = f"{path}.{named['name']}" if path else named["name"]
        if named["fault"] == "missing required":
            return _invalid(field, "this field is required")
        return _invalid(field, f"no such field{_choices(data, shape, path)}")
    advice = _advice(shape, path)
    if cause.startswith(("Invalid enum value", "Invalid value")):
        cause = f"{cause.partition('value ')[2][:40]} is not allowed{_choices(data, shape, path)}"
        return _invalid(path, f"{cause}. {advice}" if advice else cause)
    return _invalid(path, advice or cause[:1].lower() + cause[1:])


def _advice(shape: Any, path: str) -> str:
    fields = getattr(msgspec.inspect.type_info(shape), "fields", ())
    kinds = [kind for each in fields if each.encode_name == path for kind in getattr(each.type, "types", [each.type])]
    return next((extra[ADVICE] for kind in kinds if ADVICE in (extra := getattr(kind, "extra", None) or {})), "")


def _choices(data: object, shape: Any, path: str) -> str:
    """The field names or values that would have been right at `path`."""
    kinds = _meant(_leaves(msgspec.inspect.type_info(shape)), data)
    for name, index in _STEP.findall(path):
        if name:
            structs = [kind for kind in kinds if isinstance(kind, msgspec.inspect.StructType)]
            if tags := [str(struct.tag) for struct in structs if struct.tag_field == name]:
                return f". Use one of: {', '.join(tags)}"
            fields = [field for struct in structs for field in struct.fields if field.encode_name == name]
            kinds = [leaf for field in fields for leaf in _leaves(field.type)]
            data = data.get(name) if isinstance(data, dict) else None
        else:
            data = data[int(index)] if isinstance(data, list) else None
        kinds = _meant(kinds, data)
    names: list[str] = []
    for kind in kinds:
        if isinstance(kind, msgspec.inspect.StructType):
            names += [field.encode_name for field in kind.fields]
        elif isinstance(kind, msgspec.inspect.EnumType):
            names += [str(member.value) for member in kind.cls]
    return f". Use one of: {', '.join(dict.fromkeys(names))}" if names else ""


def _meant(kinds: list[msgspec.inspect.Type], data: object) -> list[msgspec.inspect.Type]:
    """The member of a union that the data's tag names, or all of them if it names none."""
    structs = [kind for kind in kinds if isinstance(kind, msgspec.inspect.StructType) and kind.tag_field]
    return [each for each in structs if isinstance(data, dict) and data.get(each.tag_field) == each.tag] or kinds


def _leaves(kind: msgspec.inspect.Type) -> list[msgspec.inspect.Type]:
    if isinstance(kind, msgspec.inspect.Metadata):
        return _leaves(kind.type)
    if isinstance(kind, msgspec.inspect.CollectionType):
        return _leaves(kind.item_type)
    if isinstance(kind, msgspec.inspect.UnionType):
        return [leaf for member in kind.types for leaf in _leaves(member)]
    return [kind]


def _too_deep(path: str) -> Refusal:
    return _invalid(path, f"nested more than {MAX_NESTING} deep")


def _invalid(path: str, cause: str) -> Refusal:
    field = path[:100]
    return Refusal(Code.INVALID, f"{field or 'The body'}: {cause[:_MAX_DETAIL_LENGTH]}.", field or None)
