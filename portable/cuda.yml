# What the packaged checker is built with. Device code from CUDA 12 loads on drivers for 12 and 13,
# and 12.9 has it for Maxwell to Blackwell.
channels: [conda-forge]
dependencies:
  - cuda-version=12.9
  - cuda-cupti-dev
  - cuda-nvcc-impl
  - nlohmann_json=3.11
