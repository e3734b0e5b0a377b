"""A failure that reaches the caller by another way than the items is not lost."""

from concurrent.futures import ThreadPoolExecutor


class Job:
    def steps(self, on_event=None, limit=None):
        try:
            yield {"type": "text", "text": self.work()}
        except OSError as exc:
            self.error = exc
            if on_event:
                on_event(exc)
            yield {"type": "error", "message": str(exc)}

    def outcome(self):
        return self.error or "done"

    def get_name(self):
        return self.name

    def run(self, stream=None):
        if stream is None:
            stream = self.streams
        if stream:
            return self.steps()
        return self.report()


def advance(job: Job, record):
    record.status = "running"
    for event in job.steps():
        if event["type"] == "error":
            record.status = "failed"
        yield event


def asks_the_producer(job: Job):
    for event in job.steps():
        print(event["text"])
    if job.error:
        raise job.error


def asks_an_argument(job: Job, record):
    list(advance(job, record))
    return record.status


def asks_too_early(job: Job):
    print(job.error)
    for event in job.steps():  # expect: ITL201
        print(event["text"])


def only_sets_the_status(job: Job, record):
    for _ in advance(job, record):  # expect: ITL301
        pass
    record.status = "done"


def logs_an_error_of_its_own(job: Job, log):
    for _ in advance(job, log):  # expect: ITL301
        pass
    log.error("finished")


def has_a_listener(job: Job):
    for _ in job.steps(on_event=print):
        pass


def has_another_argument(job: Job):
    for _ in job.steps(limit=3):  # expect: ITL301
        pass


def show(result):
    for event in result:
        print(event["text"])


def got_the_other_result(job: Job):
    result = job.run()
    print(result.title)
    show(result)


def replaces_a_library_method(work, calls):
    executor = ThreadPoolExecutor()
    executor.map = calls.append
    executor.map(work)


def fetches_the_outcome(job: Job):
    for _ in job.steps():
        pass
    return job.outcome()


def fetches_something_else(job: Job):
    for _ in job.steps():  # expect: ITL301
        pass
    return job.get_name()


def test_something_that_the_job_is_not_seen_to_write(job: Job, store):
    list(job.steps())  # expect: ITL301
    assert store.load().run_status == "completed"


def test_it_runs_without_error(job: Job):
    list(job.steps())  # expect: ITL301
