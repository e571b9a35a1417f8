// CUDA's device functions, other than its mathematics.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> builtInModels() {
  using enum op::WarpOp::Kind;
  static const auto kModels = std::to_array<Model>({
      {"__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or",
       lib::Barrier{Scope::Block}},
      {"__syncwarp", lib::Barrier{Scope::Warp, true}},
      {"__threadfence_block", lib::Fence{Scope::Block}},
      {"__threadfence", lib::Fence{Scope::Device}},
      {"__threadfence_system", lib::Fence{Scope::System}},

      {"__shfl_sync", lib::WarpOp{Shuffle}},
      {"__shfl_up_sync", lib::WarpOp{ShuffleUp}},
      {"__shfl_down_sync", lib::WarpOp{ShuffleDown}},
      {"__shfl_xor_sync", lib::WarpOp{ShuffleXor}},
      {"__ballot_sync __any_sync __all_sync __uni_sync", lib::WarpOp{Vote}},
      {"__match_any_sync __match_all_sync", lib::WarpOp{Match}},
      {"__reduce_*_sync", lib::WarpOp{Reduce}},
      {"__shfl", lib::WarpOp{Shuffle, false}},
      {"__shfl_up", lib::WarpOp{ShuffleUp, false}},
      {"__shfl_down", lib::WarpOp{ShuffleDown, false}},
      {"__shfl_xor", lib::WarpOp{ShuffleXor, false}},
      {"__ballot __any __all __activemask", lib::WarpOp{Vote, false}},

      {"atomicAdd", lib::Atomic{AtomicOp::Add}},
      {"atomicAdd_block", lib::Atomic{AtomicOp::Add, Scope::Block}},
      {"atomicAdd_system", lib::Atomic{AtomicOp::Add, Scope::System}},
      {"atomicSub", lib::Atomic{AtomicOp::Sub}},
      {"atomicSub_block", lib::Atomic{AtomicOp::Sub, Scope::Block}},
      {"atomicSub_system", lib::Atomic{AtomicOp::Sub, Scope::System}},
      {"atomicMin", lib::Atomic{AtomicOp::Min}},
      {"atomicMin_block", lib::Atomic{AtomicOp::Min, Scope::Block}},
      {"atomicMin_system", lib::Atomic{AtomicOp::Min, Scope::System}},
      {"atomicMax", lib::Atomic{AtomicOp::Max}},
      {"atomicMax_block", lib::Atomic{AtomicOp::Max, Scope::Block}},
      {"atomicMax_system", lib::Atomic{AtomicOp::Max, Scope::System}},
      {"atomicAnd", lib::Atomic{AtomicOp::And}},
      {"atomicAnd_block", lib::Atomic{AtomicOp::And, Scope::Block}},
      {"atomicAnd_system", lib::Atomic{AtomicOp::And, Scope::System}},
      {"atomicOr", lib::Atomic{AtomicOp::Or}},
      {"atomicOr_block", lib::Atomic{AtomicOp::Or, Scope::Block}},
      {"atomicOr_system", lib::Atomic{AtomicOp::Or, Scope::System}},
      {"atomicXor", lib::Atomic{AtomicOp::Xor}},
      {"atomicXor_block", lib::Atomic{AtomicOp::Xor, Scope::Block}},
      {"atomicXor_system", lib::Atomic{AtomicOp::Xor, Scope::System}},
      {"atomicInc", lib::Atomic{AtomicOp::Inc}},
      {"atomicInc_block", lib::Atomic{AtomicOp::Inc, Scope::Block}},
      {"atomicInc_system", lib::Atomic{AtomicOp::Inc, Scope::System}},
      {"atomicDec", lib::Atomic{AtomicOp::Dec}},
      {"atomicDec_block", lib::Atomic{AtomicOp::Dec, Scope::Block}},
      {"atomicDec_system", lib::Atomic{AtomicOp::Dec, Scope::System}},
      {"atomicExch", lib::Atomic{AtomicOp::Exchange}},
      {"atomicExch_block", lib::Atomic{AtomicOp::Exchange, Scope::Block}},
      {"atomicExch_system", lib::Atomic{AtomicOp::Exchange, Scope::System}},
      {"atomicCAS", lib::Atomic{AtomicOp::CompareAndSwap}},
      {"atomicCAS_block", lib::Atomic{AtomicOp::CompareAndSwap, Scope::Block}},
      {"atomicCAS_system", lib::Atomic{AtomicOp::CompareAndSwap, Scope::System}},
      {"__ldg __ldca __ldcg __ldcs __ldlu __ldcv", lib::Load{}},
      {"__stwb __stcg __stcs __stwt", lib::Store{}},
      {"memcpy __pipeline_memcpy_async cuda::memcpy_async", lib::CopyBytes{}},

      {"tex1Dfetch tex1D", lib::TextureFetch{1}},
      {"tex2D", lib::TextureFetch{2}},
      {"tex[123]D* texCubemap* surf*read memset", lib::Pure{}},
      {"surf*write", lib::Effect{.kind = op::Effect::Kind::Memory, .isUncounted = true}},
      {"clock64", lib::Effect{op::Effect::Kind::Clock}},
      {"printf", lib::Effect{op::Effect::Kind::Print}},
      {"__trap __brkpt __builtin_trap __builtin_unreachable __assert_fail",
       lib::Effect{op::Effect::Kind::Trap}},
      {"__builtin_assume", lib::Assume{}},
      {"__builtin_expect __builtin_assume_aligned __cvta_*", lib::Identity{}},
      {"make_{char,uchar,short,ushort,int,uint,long,ulong,longlong,ulonglong,float,double}[1-4]* "
       "make_cu*Complex make_half2 make_bfloat162 make_cudaExtent make_cudaPos",
       lib::MakeVector{}},
      {"__nanosleep __is{Global,Shared,Constant,Local}", lib::Pure{2}},
      // These order whole grids, whatever their shape.
      {"cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion", lib::Pure{}},
      {"curand curand4 curand_*", lib::Pure{12}},
      {"skipahead*", lib::Pure{}},

      // A thread waits for its own copies, and for no other thread.
      {"__pipeline_commit __pipeline_wait_prior", lib::Fence{Scope::Block}},
      {"__pipeline_* __mbarrier_*", lib::Collective{Scope::Group}},
      {"cuda::{pipeline,barrier,make_pipeline,pipeline_shared_state}* "
       "cuda::pipeline_consumer_wait_prior",
       lib::Collective{Scope::Group}},
      {"nvcuda::wmma::load_matrix_sync", lib::Fragment{AccessKind::Load}},
      {"nvcuda::wmma::store_matrix_sync", lib::Fragment{AccessKind::Store}},
      {"nvcuda::*", lib::Collective{Scope::Warp}},
  });
  return kModels;
}

} // namespace cudalaunch
