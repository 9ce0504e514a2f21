"""Validates the options that were asked for, and fills in the variant's defaults."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from games.rules.cards import Trump
from games.rules.deals import Deal, Shoe, check_whole_pack, commitment_to
from games.rules.events import TableCreated
from games.rules.options import Partners, Rules, TrumpRule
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
    given = {option: value for option, value in asdict(asked).items() if value is not None}
    options = [option for option, value in asdict(variant.defaults).items() if option == "hands" or value is not None]
    for option in given:
        if option not in options:
            detail = f"{variant.title} has no option {option}. Use one of: {', '.join(options)}."
            raise Illegal("invalid", detail, f"rules.{option}")
    if asked.target and asked.hands:
        raise Illegal("invalid", "Give either target or hands, not both.", "rules.hands")
    rules = replace(variant.defaults, **given)
    if presets:
        _check_presets(variant, asked, presets)
        return replace(rules, partners=Partners.SEATS, target=None, hands=len(presets), trump=None, trump_order=None)
    if rules.trump is not TrumpRule.ROTATION:
        if asked.trump_order:
            raise Illegal("invalid", 'trump_order applies only with "trump": "rotation".', "rules.trump_order")
        rules = replace(rules, trump_order=None)
    return replace(rules, target=None) if rules.hands else rules


def _check_presets(variant: Variant, asked: Rules, presets: Sequence[Deal]) -> None:
    conflicts = {
        "partners": asked.partners is Partners.CUT,
        "target": asked.target is not None,
        "hands": asked.hands not in (None, len(presets)),
        "trump": asked.trump is TrumpRule.TURNED,
        "trump_order": asked.trump_order is not None,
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
