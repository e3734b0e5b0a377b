from minio import Minio


def flagged_minio_remove_objects(client: Minio, untyped, doomed):
    for _ in client.remove_objects("bucket", doomed):  # expect: ITL301
        pass
    untyped.remove_objects("bucket", delete_object_list=doomed)  # expect: ITL302


def quiet_minio_remove_objects(client: Minio, scene, doomed):
    for failure in client.remove_objects("bucket", doomed):
        print(failure.name)
    scene.remove_objects(doomed)
