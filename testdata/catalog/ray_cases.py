import ray


def flagged_ray_wait(actors):
    ray.wait([actor.step.remote() for actor in actors])  # expect: ITL303


def quiet_ray_wait(actors):
    ready, _ = ray.wait([actor.step.remote() for actor in actors])
    ray.get(ready)
