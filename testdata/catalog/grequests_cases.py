import grequests


def flagged_grequests_map(requests):
    for response in grequests.map(requests):  # expect: ITL201
        print(response.text)


def quiet_grequests_map(requests, report):
    for response in grequests.map(requests):
        if response is None:
            raise RuntimeError("a request failed")
    grequests.map(requests, exception_handler=report)


def flagged_grequests_imap_enumerated(requests):
    for _ in grequests.imap_enumerated(requests):  # expect: ITL301
        pass


def quiet_grequests_imap_enumerated(requests):
    for index, response in grequests.imap_enumerated(requests):
        if not response:
            print(index, "failed")


def imap_omits_failures(requests):
    for response in grequests.imap(requests):
        print(response.text)
