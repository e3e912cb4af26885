"""A match's life: opened, signed, played, decided, settled. The caller has locked the event."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

import engine
from engine.events import Json
from tournament.accounts.audit import audit
from tournament.accounts.models import User
from tournament.agreements.models import Agreement
from tournament.agreements.services import lifecycle as agreements
from tournament.events import hooks
from tournament.events.choices import Clock, DrawRule, Ending, MatchKind, MatchStatus, Sides, Unfinished
from tournament.events.models import Match, Participant
from tournament.events.play import legs
from tournament.events.play.draws import discard_swiss_draft
from tournament.events.regulations import timetable
from tournament.events.regulations.scenarios import battle_setup
from tournament.events.regulations.wording import match_terms
from tournament.notices.services import Topic, notify
from tournament.pairing.series import (
    BOTH_CONCEDED,
    Level,
    Score,
    decide_best_of,
    decide_mirrored_pair,
    decide_single,
    sign,
)
from tournament.work.due import Job

review_job = Job("events.review-match")
"""Handled in `progress`."""

_OUT_OF_TIME = "the round has ended"


def open_match(match: Match) -> None:
    """Ask its players for their terms. A side game under the standard rules has none to agree."""
    competition, round_, setup = match.competition, match.round, _setup_of(match)
    _note_users(match)
    match.status, match.due_at = MatchStatus.TERMS, timetable.due_date(round_)
    match.clock_terms = timetable.clock_for(round_).as_json()
    # A match's first player takes the French, whichever side moves first.
    first_side_is_theirs = list(setup.get("sides", [None, None]))[1] != "french"
    match.agreement = agreement = agreements.open_agreement(
        players=match.users if first_side_is_theirs else match.users[::-1],
        title=f"{match.event}: {competition}, {match.label}",
        setup=setup,
        rule_set=competition.rule_set,
        sides=competition.sides if competition.match_kind == MatchKind.SINGLE else Agreement.Sides.SWAPPED,
        announced=match_terms(round_),
        games=competition.games_in_a_match,
        deadline=timezone.now() + timedelta(days=competition.terms_days),
        fallback=competition.fallback,
        origin_url=match.get_absolute_url(),
        needs_signatures=bool(
            competition.is_battle or competition.rule_set or competition.sides != Sides.ASSIGNED
        ),
    )
    match.save()
    if agreement.is_signed:
        begin_play(match, agreement)


def begin_play(match: Match, agreement: Agreement) -> None:
    match.status, match.began_at = MatchStatus.PLAYING, timezone.now()
    if match.is_overdue or match.competition.clock == Clock.HALF_ROUND:
        _allow_a_whole_round(match)
    match.save()
    for number in (1, 2) if match.competition.match_kind == MatchKind.MIRRORED else (1,):
        legs.start_leg(match, agreement, number)


def review(match: Match, despite_holds: bool = False) -> None:
    """Bring a match into line with its games, unless it is under dispute or was awarded."""
    _set_held(match, not despite_holds and any(holds(match) for holds in hooks.holds))
    if match.agreement and match.began_at and not (match.is_held or match.is_awarded or match.settled_at):
        _follow_games(match, match.agreement)


def give_bye(match: Match) -> None:
    _note_users(match)
    match.ending = match.ending or Ending.BYE
    scores = match.ending == Ending.BYE and (match.is_knock_out or match.competition.is_swiss)
    match.status, match.winner = MatchStatus.DECIDED, match.first if scores else None
    match.decided_at = match.settled_at = timezone.now()
    match.save()
    if not match.first.departure:
        subject = f"You have a bye: {match.event}, {match.competition}, {match.label}"
        notify(match.users, Topic.EVENT, subject, url=match.competition.get_absolute_url())


def forfeit(match: Match, winner: Participant | None, reason: str, by: User | None) -> None:
    """With no winner, both have defaulted."""
    if winner is None:
        legs.default_both(match, by)
    level = Level(0 if winner is None else 2 if winner == match.first else -2)
    award(match, Score(level), winner, reason, by, Ending.FORFEIT)


def award(
    match: Match,
    score: Score,
    winner: Participant | None,
    reason: str,
    by: User | None,
    ending: Ending = Ending.PLAYED,
) -> None:
    """Set a result that stands whatever the games say. A knock-out draw with no winner goes by its rule."""
    if match.status == MatchStatus.DRAFT:
        _note_users(match)
    legs.stop_play(match, "forfeit" if ending == Ending.FORFEIT else "the match was awarded", by, winner)
    match.is_awarded = True
    if winner is None and ending == Ending.PLAYED:
        winner, how = _winner_of(match, score)
        reason = f"{how} {reason}".strip()
    conclude(match, score, winner, reason, by, ending)


def conclude(
    match: Match, score: Score, winner: Participant | None, note: str, by: User | None, ending: Ending
) -> None:
    was_decided = match.is_decided
    is_tied = winner is None and match.is_knock_out and ending == Ending.PLAYED
    match.status, match.ending = MatchStatus.TIED if is_tied else MatchStatus.DECIDED, ending
    match.level, match.margin, match.casualties = score.level, score.margin, score.casualties
    match.winner, match.note, match.paused_at = winner, note[:300], None
    if not match.settled_at or not match.decided_at:
        match.decided_at = timezone.now()
    match.save()
    discard_swiss_draft(match.competition)
    news = f"{match.full_title}. {match.result_text}."
    audit(
        by,
        "match.corrected" if was_decided else "match.decided",
        match.event,
        f"{news} {note}",
        match=match.pk,
    )
    told = [*match.users, *match.event.organizers.all()] if is_tied else match.users
    subject = f"Corrected result: {news}" if was_decided else news
    notify(told, Topic.RESULT, subject, note, match.get_absolute_url())


def annul(match: Match) -> None:
    """For a match whose players no longer reach it."""
    if match.status == MatchStatus.DRAFT and not match.agreement_id:
        match.delete()
        return
    legs.stop_play(match, "the match was annulled", None)
    match.status = MatchStatus.VOID
    settle(match)
    audit(None, "match.annulled", match.event, f"{match.full_title} was annulled.", match=match.pk)
    why = "An earlier result, or the field, has changed."
    notify(
        match.users, Topic.RESULT, f"Annulled: {match.full_title}", why, match.competition.get_absolute_url()
    )


def settle(match: Match) -> None:
    match.settled_at = timezone.now()
    match.save()
    legs.lift_fog(match)


def pass_deadline(match: Match) -> None:
    match.is_overdue = True
    match.save(update_fields=["is_overdue"])
    if _is_cut_short(match):
        legs.stop_play(match, _OUT_OF_TIME, None)
        review(match)
    else:
        told = [*match.users, *match.event.organizers.all()]
        notify(
            told,
            Topic.DEADLINE,
            f"Past the end of its round: {match.full_title}",
            url=match.get_absolute_url(),
        )


def _set_held(match: Match, is_held: bool) -> None:
    """The match's end moves by the length of a dispute, so that opening one cannot run the round out."""
    if is_held == match.is_held:
        return
    if match.held_since and match.due_at and not match.is_overdue:
        match.due_at += timezone.now() - match.held_since
    match.is_held, match.held_since = is_held, timezone.now() if is_held else None
    match.save()


def _follow_games(match: Match, agreement: Agreement) -> None:
    played = legs.legs_of(match)
    if match.status == MatchStatus.PLAYING and (ends := legs.other_clock_ends(match, played)):
        review_job.schedule(match.pk, max(ends, timezone.now()) + timedelta(minutes=1))
        return
    score = _score_of(match, played)
    if score and score.conceded and not all(leg.ended_at for leg in played):
        # The other battle of a pair is scored too, as it would be had it ended first.
        legs.stop_play(match, legs.MATCH_IS_OVER, None)
        score = _score_of(match, legs.legs_of(match))
    if score == BOTH_CONCEDED:
        if match.ending != Ending.FORFEIT:
            conclude(match, score, None, "Each conceded one of the two battles.", None, Ending.FORFEIT)
        return
    note = _concession(match, played)
    needs_replay = match.is_knock_out and match.competition.draw_rule == DrawRule.REPLAY
    if score and score.level == Level.DRAW and needs_replay:
        score, note = played[-1].score if played[-1].is_replay else score, "After a replay."
        if score and score.level == Level.DRAW:
            _allow_a_whole_round(match)
            legs.start_leg(match, agreement, len(played) + 1, is_replay=True)
            score = None
    elif score is None and all(leg.ended_at for leg in played):
        legs.start_leg(match, agreement, len(played) + 1)
    if score is None:
        reopen(match)
    elif match.ending != Ending.PLAYED or score != _as_recorded(match, score):
        legs.stop_play(match, legs.MATCH_IS_OVER, None)
        winner, how = _winner_of(match, score)
        conclude(match, score, winner, how or note, None, Ending.PLAYED)


def reopen(match: Match) -> None:
    if match.status != MatchStatus.PLAYING:
        match.status, match.ending, match.winner, match.note = MatchStatus.PLAYING, "", None, ""
        match.level, match.margin, match.casualties, match.decided_at = Level.DRAW, 0, 0, None
        _allow_a_whole_round(match)
        legs.play_on(match)
        audit(
            None, "match.reopened", match.event, f"{match.full_title} is being played again.", match=match.pk
        )
    match.save()


def _as_recorded(match: Match, like: Score) -> Score:
    return Score(Level(match.level), match.margin, match.casualties, like.conceded)


def _score_of(match: Match, played: Sequence[legs.AnyLeg]) -> Score | None:
    games = [leg for leg in played if not leg.is_replay]
    scores = [score for leg in games if (score := leg.score)]
    if match.competition.match_kind == MatchKind.MIRRORED:
        return decide_mirrored_pair(scores)
    if match.competition.match_kind == MatchKind.BEST_OF:
        is_over = len(games) < len(played) or (match.is_overdue and _is_cut_short(match))
        return decide_best_of(scores, len(games) if is_over else match.competition.best_of)
    return decide_single(scores[0]) if scores else None


def _concession(match: Match, played: Sequence[legs.AnyLeg]) -> str:
    """Why a match that was not fought out has its result. In a series, one game does not explain it."""
    for leg in played if match.competition.match_kind != MatchKind.BEST_OF else []:
        if (score := leg.score) and score.conceded:
            where = f" in game {leg.number}" * (len(played) > 1)
            how = "ran out of time" if leg.timed_out else "conceded"
            return f"{match.players[score.level > 0]} {how}{where}."
    return ""


def _winner_of(match: Match, score: Score) -> tuple[Participant | None, str]:
    """Who wins, or goes on from a draw, and how that was settled."""
    direction, how = sign(score.level), ""
    if direction == 0 and match.is_knock_out:
        if match.competition.draw_rule == DrawRule.CASUALTIES and score.casualties:
            direction = sign(score.casualties)
            how = f"Settled on the balance of casualty points, by {abs(score.casualties)}."
        elif match.competition.draw_rule == DrawRule.HIGHER_SEED:
            order = match.competition.play_off_seeds
            first, second = (order.index(each.pk) if order else each.seed or 0 for each in match.players)
            direction, how = sign(second - first), "Settled for the higher seed."
    return {1: match.first, -1: match.second}.get(direction), how


def _is_cut_short(match: Match) -> bool:
    competition = match.competition
    is_scored_here = bool(match.began_at) and not competition.played_elsewhere
    return is_scored_here and competition.unfinished == Unfinished.AS_IT_STANDS


def _allow_a_whole_round(match: Match) -> None:
    """Time spent on terms or a dispute must not let a slow player reach the end with a bank to spare."""
    until = timezone.now() + timetable.round_length(match.round) + 2 * timedelta(days=match.clock.leave_days)
    match.due_at, match.is_overdue = max(match.due_at or until, until), False


def _note_users(match: Match) -> None:
    match.first_user = match.first.entrant.user
    match.second_user = match.second.entrant.user if match.second else None


def _setup_of(match: Match) -> Json:
    competition, round_ = match.competition, match.round
    if competition.played_elsewhere:
        return agreements.played_elsewhere(round_.outside_scenario or "A battle played elsewhere")
    return battle_setup(round_, round_.scenario) if round_.scenario else engine.read_setup(competition.game)
