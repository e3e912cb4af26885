"""An event has entrants and competitions; a competition has rounds and matches; a match has games."""

from tournament.events.models.competitions import Competition, Participant, Round, Scenario
from tournament.events.models.events import Announcement, Entrant, Event
from tournament.events.models.matches import Leg, Match, MatchGame, OutsideBattle, SaveFile

__all__ = [
    "Announcement",
    "Competition",
    "Entrant",
    "Event",
    "Leg",
    "Match",
    "MatchGame",
    "OutsideBattle",
    "Participant",
    "Round",
    "SaveFile",
    "Scenario",
]
