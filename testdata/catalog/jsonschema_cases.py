from jsonschema import Draft202012Validator


def flagged_jsonschema_iter_errors(schema, document):
    Draft202012Validator(schema).iter_errors(document)  # expect: ITL302


def quiet_jsonschema_iter_errors(schema, document):
    for _ in Draft202012Validator(schema).iter_errors(document):
        return False
    return True
