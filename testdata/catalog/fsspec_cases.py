import fsspec


def flagged_fsspec_cat_ranges(paths):
    for block in fsspec.filesystem("file").cat_ranges(paths, 0, 8):  # expect: ITL204
        print(block.hex())


def quiet_fsspec_cat_ranges(files, paths):
    for block in files.cat_ranges(paths, 0, 8, on_error="raise"):
        print(block.hex())
