from django import template

from tournament.events.models import Round
from tournament.events.regulations import timetable, wording

register = template.Library()

register.filter("figure", wording.figure)
register.filter("fit", timetable.fit_of)


@register.filter
def days(round_: Round) -> int:
    return round(timetable.round_length(round_) / timetable.DAY)
