from .model import Chunks, Event, Kind, failure


class Engine:
    def reply(self, prompt):
        try:
            for token in self.model(prompt):
                yield Event(Kind.TEXT, token)
        except OSError as exc:
            yield failure(exc)

    def audio(self) -> Chunks:
        return self.model.audio()
