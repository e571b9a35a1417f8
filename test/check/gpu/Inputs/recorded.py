import torch

data = torch.zeros(1 << 20, device="cuda")
for _ in range(3):
    data.sin()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    data.sin()
for _ in range(4):
    graph.replay()
torch.cuda.synchronize()
