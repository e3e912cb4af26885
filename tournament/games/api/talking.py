"""Routes for the two players alone: drafts, notes, messages, offers and leave."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tournament.games.api import shapes
from tournament.games.api.route import PlayerRoute, answers
from tournament.games.models import Offer
from tournament.games.overviews.summary import summary
from tournament.games.services import clocks, offers, writing


class Draft(PlayerRoute):
    paper: writing.Paper = "draft"

    @extend_schema(responses=answers(shapes.Paper))
    def get(self, request: Request, id: int) -> Response:
        return Response({"text": getattr(self.seat, self.paper)})

    @extend_schema(request=shapes.Paper, responses=answers(shapes.Paper))
    def put(self, request: Request, id: int) -> Response:
        sent = self.sent(shapes.Paper)
        writing.keep_paper(self.user, self.game, self.paper, sent["text"])
        return Response(sent)


class Notes(Draft):
    paper = "notes"


class Seen(PlayerRoute):
    @extend_schema(request=shapes.Revision, responses=answers(shapes.Revision))
    def put(self, request: Request, id: int) -> Response:
        """Note how far the caller has watched."""
        revision = self.sent(shapes.Revision)["revision"]
        return Response({"revision": writing.mark_seen(self.user, self.game, revision)})


class Messages(PlayerRoute):
    @extend_schema(parameters=[shapes.After], responses=answers(shapes.GameMessages))
    def get(self, request: Request, id: int) -> Response:
        messages = self.game.messages.filter(pk__gt=self.sent(shapes.After)["after"])
        return Response(shapes.GameMessages({"messages": messages.select_related("author")}).data)

    @extend_schema(request=shapes.GameMessage, responses=answers(shapes.GameMessage, 201))
    def post(self, request: Request, id: int) -> Response:
        message = writing.send_message(self.user, self.game, self.sent(shapes.GameMessage)["text"])
        return Response(shapes.GameMessage(message).data, 201)


class Offers(PlayerRoute):
    @extend_schema(request=shapes.NewOffer, responses=answers(shapes.GameOffer, 201))
    def post(self, request: Request, id: int) -> Response:
        """Offer a draw, or ask for a take-back."""
        sent = self.sent(shapes.NewOffer)
        if sent["kind"] == Offer.Kind.DRAW:
            offer = offers.offer_draw(self.user, self.game)
        else:
            offer = offers.ask_take_back(self.user, self.game, sent["revision"])
        return Response(offers.offer_as_json(self.game, offer, self.seat.side), 201)


class OfferAnswer(PlayerRoute):
    @extend_schema(
        operation_id="games_offers_answer", request=shapes.OfferAnswer, responses=answers(shapes.GameOffer)
    )
    def post(self, request: Request, id: int, offer_id: int) -> Response:
        """409 if that very offer no longer stands."""
        offer = offers.answer_offer(self.user, self.game, offer_id, self.sent(shapes.OfferAnswer)["answer"])
        return Response(offers.offer_as_json(self.game, offer, self.seat.side))


class Clock(PlayerRoute):
    @extend_schema(request=shapes.ClockChange, responses=answers(shapes.GameState))
    def post(self, request: Request, id: int) -> Response:
        clocks.spend_days(self.user, self.game, **self.sent(shapes.ClockChange))
        return Response(summary(self.access))
