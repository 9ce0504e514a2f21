from games.tournaments.models import Penalty


def leader(pages):
    return max(pages.scores(), key=pages.scores().get)


def test_a_penalty_that_moves_a_prize_is_shown_first_and_given_once(drive):
    drive.play(1)
    number = leader(drive)
    score = drive.scores()[number]
    asked = drive.open("penalty", number).send(amount="20", reason="Revoke")
    assert f"1st {score} no prize {score - 20}" in asked.text
    assert not Penalty.objects.exists() and drive.logged("penalty") == []
    for _ in range(2):
        assert "The penalty is in the standings" in asked.send().text
    assert drive.scores()[number] == score - 20


def test_figures_that_have_changed_are_shown_again(drive):
    drive.play(1)
    number = leader(drive)
    score = drive.scores()[number]
    mine, theirs = (drive.open("penalty", number).send(amount=amount, reason="Revoke") for amount in ("20", "0.5"))
    theirs.send()
    again = mine.send()
    assert "changed since you looked" in again.text and drive.scores()[number] == score - 0.5
    again.send()
    assert drive.scores()[number] == score - 20.5
