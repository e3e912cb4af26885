"""The parts that the rules pages are made of."""

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from engine.events import Json
from tournament.boards import diagrams

register = template.Library()


@register.simple_block_tag
def rule(content: SafeString, number: str, title: str) -> SafeString:
    return render_to_string("boards/rule.html", {"number": number, "title": title, "content": content})


@register.simple_block_tag
def our_ruling(content: SafeString) -> SafeString:
    return format_html('<p class="note info our-ruling"><b>Our ruling.</b> {}</p>', content)


@register.inclusion_tag("boards/diagram.html")
def diagram(game_name: str, caption: str, **position: str) -> Json:
    return {"picture": diagrams.diagram(game_name, **position), "caption": caption}


@register.inclusion_tag("boards/diagram.html")
def position(board: Json, view: Json, caption: str) -> Json:
    """A game as it stands, for a page that is not the game's own."""
    return {"picture": diagrams.picture(board, view), "caption": caption}
