import cupy

cells = cupy.zeros((1024, 4096), dtype=cupy.int32)
bump = cupy.RawModule(path="main.cubin").get_function("bumpCells")
bump((64, 256), (16, 16), (cells, cupy.int32(1024), cupy.int32(4096)))
