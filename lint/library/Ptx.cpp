// PTX opcodes and special registers.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> ptxModels() {
  using enum op::WarpOp::Kind;
  static const auto kModels = std::to_array<Model>({
      {"%tid.[xyz]", lib::BuiltIn{Op::ThreadIdx}},
      {"%ctaid.[xyz]", lib::BuiltIn{Op::BlockIdx}},
      {"%ntid.[xyz]", lib::BuiltIn{Op::BlockDim}},
      {"%nctaid.[xyz]", lib::BuiltIn{Op::GridDim}},
      {"%laneid", lib::GroupQuery{Scope::Warp, lib::GroupQuery::Kind::ThreadRank}},
      {"%{clock,globaltimer,nsmid,nwarpid}*", lib::Pure{}},
      {"%{lanemask_*,warpid,smid}", lib::Collective{Scope::Warp}},

      {"{ld,st}.{param,async,bulk}* red.async* cvta.param*", lib::Unmodelled{}},
      {"ld.* ldu.*", lib::Load{}},
      {"st.*", lib::Store{}},
      {"redux.*", lib::Collective{Scope::Warp}},
      {"{atom,red}*.add.*", lib::Atomic{AtomicOp::Add}},
      {"{atom,red}*.min.*", lib::Atomic{AtomicOp::Min}},
      {"{atom,red}*.max.*", lib::Atomic{AtomicOp::Max}},
      {"{atom,red}*.and.*", lib::Atomic{AtomicOp::And}},
      {"{atom,red}*.or.*", lib::Atomic{AtomicOp::Or}},
      {"{atom,red}*.xor.*", lib::Atomic{AtomicOp::Xor}},
      {"{atom,red}*.inc.*", lib::Atomic{AtomicOp::Inc}},
      {"{atom,red}*.dec.*", lib::Atomic{AtomicOp::Dec}},
      {"atom*.exch.*", lib::Atomic{AtomicOp::Exchange}},
      {"atom*.cas.*", lib::Atomic{AtomicOp::CompareAndSwap}},
      {"cp.async.c[ag].*", lib::AsyncCopy{}},
      {"ldmatrix*.m8n8.*", lib::MatrixRows{AccessKind::Load}},
      {"stmatrix*.m8n8.*", lib::MatrixRows{AccessKind::Store}},

      {"bar.warp.sync", lib::Barrier{Scope::Warp, true}},
      {"{bar,barrier}{,.cta}.sync*", lib::Barrier{Scope::Block}},
      {"barrier.cluster.wait*", lib::Barrier{Scope::Cluster}},
      {"bar.* barrier.* mbarrier.*", lib::Collective{Scope::Group}},
      {"membar.cta fence*.cta cp.async{,.bulk}.{commit,wait}_*", lib::Fence{Scope::Block}},
      {"membar.sys fence*.sys", lib::Fence{Scope::System}},
      {"membar.* fence.*", lib::Fence{Scope::Device}},
      {"shfl.sync.idx.*", lib::WarpOp{Shuffle}},
      {"shfl.sync.up.*", lib::WarpOp{ShuffleUp}},
      {"shfl.sync.down.*", lib::WarpOp{ShuffleDown}},
      {"shfl.sync.bfly.*", lib::WarpOp{ShuffleXor}},
      {"{vote,match,elect,activemask,mma,movmatrix}.*", lib::Collective{Scope::Warp}},

      // A carry or a saturation has no formula, and neither has a float.
      {"mov.* cvta.* cvt.[su]{32,64}.[su]{32,64}", lib::Identity{}},
      {"add.[su]{16,32,64}", lib::Arithmetic{Op::Add}},
      {"sub.[su]{16,32,64}", lib::Arithmetic{Op::Sub}},
      {"mul.{lo,wide}.[su]{16,32,64}", lib::Arithmetic{Op::Mul}},
      {"div.[su]{16,32,64}", lib::Arithmetic{Op::Div}},
      {"rem.[su]{16,32,64}", lib::Arithmetic{Op::Rem}},
      {"min.[su]{16,32,64}", lib::Arithmetic{Op::Min}},
      {"max.[su]{16,32,64}", lib::Arithmetic{Op::Max}},
      {"shl.*", lib::Arithmetic{Op::Shl}},
      {"shr.*", lib::Arithmetic{Op::Shr}},
      {"and.*", lib::Arithmetic{Op::And}},
      {"or.*", lib::Arithmetic{Op::Or}},
      {"xor.*", lib::Arithmetic{Op::Xor}},
      {"mad.{lo,wide}.[su]{16,32,64}", lib::MultiplyAdd{}},
      {"setp.??.[sub]{16,32,64}", lib::Compare{}},
      {"selp.*", lib::Choose{}},
      // The carry flag may come from another statement.
      {"{addc,subc,madc}.*", lib::Effect{op::Effect::Kind::Memory}},
      {"{add,sub,mul,mul24,mad,mad24,fma,div,min,max,abs,neg,sad,dp4a,dp2a}.* "
       "{not,cnot,lop3,shf,prmt,bfe,bfi,bfind,brev,popc,clz,fns,szext,bmsk}.* "
       "{cvt,set,setp,slct,testp,copysign,rcp,sqrt,rsqrt,sin,cos,lg2,ex2,tanh,isspacep}.* "
       "{prefetch,prefetchu,createpolicy,griddepcontrol,nanosleep}.*",
       lib::Pure{1}},
      {"{exit,ret,trap,brkpt,bra,brx,call}{,.*}", lib::MayExit{}},
  });
  return kModels;
}

} // namespace cudalaunch
