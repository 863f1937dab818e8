"""A process that answers one question of planning's, and ends."""

from gpuexp_worker import channel, shapes, survey


def serve() -> None:
    with channel.parent() as parent:
        request, _ = channel.receive(parent)
        if request and "survey" in request:
            channel.send(parent, survey.take(**request["survey"]))
        elif request:
            channel.send(parent, shapes.find(shapes.Question(**request["arrays"])))
