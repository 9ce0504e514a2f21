"""Validates the options that were asked for, and fills in the variant's defaults."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from games.rules.cards import Trump
from games.rules.deals import Deal, Shoe, check_whole_pack, commitment_to
from games.rules.events import TableCreated
from games.rules.options import EXCLUSIVE, NEEDS, Partners, Rules, TrumpRule
from games.rules.refusals import Illegal
from games.rules.variants import VARIANTS, VariantName
from games.rules.variants.base import Variant


def create(name: VariantName, asked: Rules, shoe: Shoe, *, break_ties: bool = False) -> TableCreated:
    """Returns the first event of a table. With `break_ties`, level scores at the end bring another hand."""
    return TableCreated(
        variant=name,
        rules=resolve_rules(name, asked, shoe.presets),
        commitment=commitment_to(shoe.secret),
        preset=bool(shoe.presets),
        break_ties=break_ties and not shoe.presets,
    )


def resolve_rules(name: VariantName, asked: Rules, presets: Sequence[Deal] = ()) -> Rules:
    """Returns every option that applies, with its default where none was asked for. Raises `Illegal` for a bad one."""
    variant = VARIANTS[name]
    given = _given(asked)
    for option in given:
        if option not in variant.options:
            detail = f"{variant.title} has no option {option}. Use one of: {', '.join(variant.options)}."
            raise Illegal("invalid", detail, f"rules.{option}")
    for one, other in EXCLUSIVE:
        if given.get(one) and given.get(other):
            raise Illegal("invalid", f"Give either {one} or {other}, not both.", f"rules.{other}")
    rules = replace(variant.defaults, **given)
    if presets:
        _check_presets(variant, asked, presets)
        return replace(rules, partners=Partners.SEATS, target=None, hands=len(presets), trump=None, trump_order=None)
    for option, (other, value) in NEEDS.items():
        if getattr(rules, other) != value:
            if option in given:
                raise Illegal("invalid", f'{option} applies only with "{other}": "{value}".', f"rules.{option}")
            rules = replace(rules, **{option: None})
    return replace(rules, target=None) if rules.hands else rules


def with_preset(name: VariantName, preset: str | None, asked: Rules | None, *, has_deals: bool = False) -> Rules:
    """Returns a preset's options, overridden by those that were asked for. `hands` or deals replace its target."""
    variant, asked = VARIANTS[name], asked or Rules()
    if not preset:
        return asked
    known = {each.name: each.rules for each in variant.presets}
    if preset not in known:
        detail = f"{variant.title} has no such preset. Use one of: {', '.join(known)}."
        raise Illegal("invalid", detail, "rules_preset")
    base = replace(known[preset], target=None) if asked.hands or has_deals else known[preset]
    if base.rubber and asked.rubber is None and (asked.hands or has_deals):
        detail = f'{preset} is a rubber, which needs a target. For set hands, add "rubber": false to the rules.'
        raise Illegal("invalid", detail, "rules_preset")
    return replace(base, **_given(asked))


def _given(asked: Rules) -> dict[str, object]:
    return {option: value for option, value in asdict(asked).items() if value is not None}


def _check_presets(variant: Variant, asked: Rules, presets: Sequence[Deal]) -> None:
    conflicts = {
        "partners": asked.partners is Partners.CUT,
        "target": asked.target is not None,
        "hands": asked.hands not in (None, len(presets)),
        "trump": asked.trump is TrumpRule.TURNED,
        "trump_order": asked.trump_order is not None,
        "rubber": bool(asked.rubber),
    }
    for option, conflicting in conflicts.items():
        if conflicting:
            detail = f"With preset deals the game is exactly those hands, as seated: leave out {option}."
            raise Illegal("invalid", detail, f"rules.{option}")
    for index, deal in enumerate(presets):
        check_whole_pack(deal.cards, f"deals[{index}].cards")
        if variant.has_trumps and deal.trump is None:
            raise Illegal("invalid", "Each deal needs its trump: S, H, D, C or NT.", f"deals[{index}].trump")
        if not variant.has_trumps and deal.trump not in (None, Trump.NT):
            raise Illegal("invalid", f"{variant.title} has no trumps.", f"deals[{index}].trump")
