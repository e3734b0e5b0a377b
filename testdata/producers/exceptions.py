"""Items that are exceptions, and arguments that switch between yielding and raising."""


class FeedError(Exception):
    pass


class Truncated(FeedError):
    pass


def constructed(feed):
    for entry in feed:
        if entry.complete:
            yield entry
        else:
            yield Truncated(entry.id)


def ignores_constructed(feed):
    return [entry.title for entry in constructed(feed)]  # expect: ITL204


def tests_the_project_base_class(feed):
    return [entry.title for entry in constructed(feed) if not isinstance(entry, FeedError)]


def held_in_a_local(feed):
    for raw in feed:
        try:
            yield raw.parse()
        except ValueError as exc:
            problem = FeedError(raw)
            problem.__cause__ = exc
            yield problem


def ignores_local(feed):
    return [entry.title for entry in held_in_a_local(feed)]  # expect: ITL204


def parse(raw):
    try:
        return raw.parse()
    except ValueError as exc:
        return exc


def from_a_helper(feed):
    for raw in feed:
        yield parse(raw)


def ignores_helper(feed):
    return [entry.title for entry in from_a_helper(feed)]  # expect: ITL204


def helper_result_is_filtered(feed):
    for raw in feed:
        entry = parse(raw)
        if isinstance(entry, Exception):
            raise entry
        yield entry


def nothing_left_to_check(feed):
    return [entry.title for entry in helper_result_is_filtered(feed)]


def by_mode(feed, on_error="raise"):
    for raw in feed:
        try:
            yield raw.parse()
        except ValueError as exc:
            if on_error == "raise":
                raise
            if on_error == "yield":
                yield exc


def default_mode_raises(feed):
    return [entry.title for entry in by_mode(feed)]


def yielding_mode(feed):
    return [entry.title for entry in by_mode(feed, on_error="yield")]  # expect: ITL204


def yielding_mode_by_position(feed):
    return [entry.title for entry in by_mode(feed, "yield")]  # expect: ITL204


def skipping_mode(feed):
    return [entry.title for entry in by_mode(feed, "skip")]


def unknown_mode(feed, mode):
    return [entry.title for entry in by_mode(feed, mode)]


def by_flag(feed, *, strict=False):
    for raw in feed:
        try:
            yield raw.parse()
        except ValueError as exc:
            if strict:
                raise
            yield exc


def lenient_by_default(feed):
    return [entry.title for entry in by_flag(feed)]  # expect: ITL204


def strict(feed):
    return [entry.title for entry in by_flag(feed, strict=True)]


def strict_through_a_dict(feed):
    options = {"strict": True}
    return [entry.title for entry in by_flag(feed, **options)]


def unknown_options(feed, **options):
    return [entry.title for entry in by_flag(feed, **options)]


def relays_the_flag(feed, strict=True):
    yield from by_flag(feed, strict=strict)


def relayed_default_raises(feed):
    return [entry.title for entry in relays_the_flag(feed)]


def with_a_callback(feed, on_error=None):
    for raw in feed:
        try:
            yield raw.parse()
        except ValueError as exc:
            if on_error is None:
                yield exc
            else:
                on_error(exc)


def callback_takes_the_errors(feed):
    return [entry.title for entry in with_a_callback(feed, on_error=print)]


class Reader:
    def __init__(self, feed, strict=True):
        self.feed = feed
        self.strict = strict

    def entries(self):
        for raw in self.feed:
            try:
                yield raw.parse()
            except ValueError as exc:
                if self.strict:
                    raise
                yield exc


def mode_is_set_by_the_constructor(feed):
    return [entry.title for entry in Reader(feed, strict=True).entries()]
