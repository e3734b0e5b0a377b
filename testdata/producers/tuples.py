"""Tuples with a slot that stems from a caught exception."""

import traceback


def error_first(api):
    for key in api:
        try:
            yield None, api.get(key)
        except OSError as exc:
            yield exc, None


def drops_slot_zero(api):
    return [value for _, value in error_first(api)]  # expect: ITL102


def reads_slot_zero(api):
    return [err for err, _ in error_first(api)]


def as_text(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError as exc:
            yield None, str(exc)


def drops_text(api):
    return [value for value, _ in as_text(api)]  # expect: ITL102


def as_f_string(api):
    for key in api:
        try:
            yield api.get(key), ""
        except OSError as exc:
            yield None, f"{key}: {exc}"


def drops_f_string(api):
    return [value for value, _ in as_f_string(api)]  # expect: ITL102


def as_traceback(api):
    for key in api:
        try:
            yield api.get(key), None
        except OSError:
            yield None, traceback.format_exc()


def drops_traceback(api):
    return [value for value, _ in as_traceback(api)]  # expect: ITL102


def through_locals(api):
    for key in api:
        value = failure = None
        try:
            value = api.get(key)
        except OSError as exc:
            failure = exc
        yield value, failure


def drops_local(api):
    return [value for value, _ in through_locals(api)]  # expect: ITL102


def tuple_in_a_local(api):
    for key in api:
        try:
            outcome = (api.get(key), None)
        except OSError as exc:
            outcome = (None, exc)
        yield outcome


def drops_from_local_tuple(api):
    return [value for value, _ in tuple_in_a_local(api)]  # expect: ITL102


def attempt(api, key):
    try:
        return api.get(key), None
    except OSError as exc:
        return None, exc


def through_a_helper(api):
    for key in api:
        yield attempt(api, key)


def drops_from_helper(api):
    return [value for value, _ in through_a_helper(api)]  # expect: ITL102


def helper_repacked(api):
    for key in api:
        value, err = attempt(api, key)
        yield key, value, err


def drops_repacked(api):
    return {key: value for key, value, _ in helper_repacked(api)}  # expect: ITL102


def reads_repacked(api):
    return {key: err for key, _, err in helper_repacked(api)}


def nested(api):
    for key in api:
        yield key, attempt(api, key)


def drops_nested(api):
    return {key: value for key, (value, _) in nested(api)}  # expect: ITL102


def reads_nested(api):
    return {key: outcome[1] for key, outcome in nested(api)}


def constructed(api):
    for key in api:
        if key.expired:
            yield None, LookupError(key)
        else:
            yield api.get(key), None


def drops_constructed(api):
    return [value for value, _ in constructed(api)]  # expect: ITL102


def success_flag(api):
    for key in api:
        try:
            yield True, api.get(key)
        except OSError as exc:
            yield False, str(exc)


def reads_the_flag(api):
    for ok, value in success_flag(api):
        if not ok:
            raise RuntimeError("a key failed")
        print(value.size)


def flag_and_error(api):
    for key in api:
        try:
            yield key, True, None
            api.delete(key)
        except OSError as exc:
            yield key, False, exc


def the_flag_is_enough(api):
    for key, ok, _ in flag_and_error(api):
        if not ok:
            raise RuntimeError(f"{key} was not deleted")


def tagged(api):
    try:
        for key in api:
            yield "row", api.get(key)
    except OSError as exc:
        yield "error", str(exc)


def reads_the_tag(api):
    for kind, payload in tagged(api):
        if kind == "error":
            raise RuntimeError("the listing failed")
        print(payload.size)
