from tournament.pairing.series import (
    BOTH_CONCEDED,
    Level,
    Score,
    decide_best_of,
    decide_mirrored_pair,
    decide_single,
)

WIN, DRAW, LOSS = Score(Level.MAJOR_VICTORY), Score(Level.DRAW), Score(Level.MAJOR_DEFEAT)


def test_a_mirrored_pair_compares_the_two_scores():
    as_french = Score(Level.MAJOR_VICTORY, 300, 40)
    assert decide_mirrored_pair([as_french]) is None
    assert decide_mirrored_pair([as_french, Score(Level.MAJOR_DEFEAT, -320, -10)]) == Score(
        Level.MINOR_DEFEAT, -20, 30
    )
    assert decide_mirrored_pair([as_french, Score(Level.DRAW, 5)]).level == Level.MAJOR_VICTORY
    assert decide_mirrored_pair([as_french, as_french.for_opponent()]).level == Level.DRAW


def test_conceding_either_battle_loses_the_pair():
    resigned = Score(Level.MAJOR_DEFEAT, -100, conceded=True)
    assert decide_mirrored_pair([resigned]).level == Level.MAJOR_DEFEAT
    decided = decide_mirrored_pair([Score(Level.MAJOR_VICTORY, 900), resigned])
    assert (decided.level, decided.margin) == (Level.MAJOR_DEFEAT, 0)


def test_a_series_ends_once_the_lead_cannot_be_caught():
    assert decide_best_of([WIN, DRAW], 3) is None
    assert decide_best_of([WIN, WIN], 3) == Score(Level.MAJOR_VICTORY, 2)
    assert decide_best_of([LOSS, DRAW, DRAW], 3) == Score(Level.MAJOR_DEFEAT, -1)
    assert decide_best_of([WIN, DRAW, LOSS], 3) == DRAW


def test_one_who_concedes_keeps_no_lead_and_one_concession_each_loses_it_for_both():
    resigned = Score(Level.MAJOR_DEFEAT, -100, -7, conceded=True)
    assert decide_single(resigned) == decide_mirrored_pair([resigned]) == resigned
    assert decide_single(Score(Level.MAJOR_VICTORY, -100, conceded=True)).margin == 0
    assert decide_single(Score(Level.MINOR_VICTORY, -100)).margin == -100
    assert decide_mirrored_pair([resigned, resigned]) == Score(Level.MAJOR_DEFEAT, -200, -14, conceded=True)
    assert resigned.for_opponent() == Score(Level.MAJOR_VICTORY, 100, 7, conceded=True)
    assert decide_mirrored_pair([resigned, resigned.for_opponent()]) == BOTH_CONCEDED


def test_a_pairs_levels_make_its_victory_major_and_decide_it_when_the_scores_are_level():
    minor = Score(Level.MINOR_VICTORY, 60)
    assert decide_mirrored_pair([minor, minor]).level == Level.MAJOR_VICTORY
    assert decide_mirrored_pair([minor.for_opponent()] * 2).level == Level.MAJOR_DEFEAT
    assert decide_mirrored_pair([minor, Score(Level.DRAW, -60)]).level == Level.MINOR_VICTORY
    assert decide_mirrored_pair([Score(Level.DRAW, -1), DRAW]).level == Level.MINOR_DEFEAT
