// The mathematics of C and of CUDA, and the toolkit's number types.
#include "lint/library/Library.h"

namespace cudalaunch {

std::span<const Model> mathModels() {
  using enum lib::Formula::Kind;
  static const auto kModels = std::to_array<Model>({
      {"min fmin fminf", lib::Arithmetic{Op::Min}},
      {"max fmax fmaxf", lib::Arithmetic{Op::Max}},
      {"umin llmin ullmin", lib::Arithmetic{Op::Min, 4}},
      {"umax llmax ullmax", lib::Arithmetic{Op::Max, 4}},
      {"__mul24 __umul24", lib::Arithmetic{Op::Mul}},
      {"pow powf", lib::Arithmetic{Op::Pow, 60}},
      {"ceil ceilf", lib::Arithmetic{Op::Ceil}},
      {"floor floorf", lib::Arithmetic{Op::Floor}},
      {"sqrt sqrtf", lib::Arithmetic{Op::Sqrt, 8}},
      {"round roundf rint rintf", lib::Formula{Round}},
      {"abs", lib::Formula{Abs, 1}},
      {"__umulhi", lib::Formula{MulHigh}},
      {"cuda::ceil_div", lib::Formula{CeilDiv}},

      {"fabs fabsf", lib::Pure{1}},
      {"fma fmaf __fma_rn __fmaf_rn", lib::Pure{1, true}},
      {"exp expf", lib::Pure{8}},
      {"{sin,cos,log,log2,tanh,erf}{,f}", lib::Pure{22}},
      {"{tan,sincos,atan,atan2,asin,acos}{,f}", lib::Pure{35}},
      {"{rsqrt,cbrt,rcbrt,exp2,exp10,expm1,log10,log1p,logb,ilogb,sinh,cosh,asinh,acosh,atanh}{,f} "
       "{sinpi,cospi,sincospi,erfc,erfcx,erfinv,erfcinv,normcdf,normcdfinv,lgamma,tgamma}{,f} "
       "{hypot,rhypot,norm,rnorm,norm3d,rnorm3d,norm4d,rnorm4d,j0,j1,jn,y0,y1,yn,cyl_bessel_i[01]}{"
       ",f} "
       "{trunc,nearbyint,lrint,llrint,lround,llround,fmod,remainder,remquo,modf,fdim,fdivide}{,f} "
       "{frexp,ldexp,scalbn,scalbln,copysign,nextafter,nan}{,f} labs llabs "
       "isnan isinf isfinite isnormal signbit fpclassify",
       lib::Pure{}},
      {"__{sin,cos,tan,tanh,sincos,exp,exp10,log,log2,log10,pow,saturate,fdivide}f "
       "__[fd]{add,sub,mul,div,rcp,sqrt,rsqrt}*_r[nzud] __fma*_r[nzud] __is{nan,inf}* __finite* "
       "__signbit* "
       "__{float,double,int,uint,ll,ull,short,ushort,hiloint}*2* __*_as_* "
       "__{popc,clz,ffs,brev}{,ll} "
       "__{mulhi,mul64hi,umul64hi,sad,usad,byte_perm,fns,dp4a,dp2a_lo,dp2a_hi} "
       "__{uhadd,urhadd,rhadd} __funnelshift_* "
       "__v{abs,add,avg,cmp,hadd,max,min,neg,sad,set,sub,i}* "
       "__builtin_{nan,inf,huge_val,fabs,isnan,isinf,isfinite,signbit,popcount,clz,ctz,bswap}*",
       lib::Pure{2}},
      // Half, bfloat16 and the 8-bit formats.
      {"__{half,nv_bfloat16,nv_fp}*::__*", lib::Pure{2}},
      {"__{half,nv_bfloat16,nv_fp}*::*", lib::Pure{}},
      {"__h* __{low,high,bfloat16,nv_cvt_}*", lib::Pure{2}},
      {"h{,2}{sqrt,rsqrt,rcp,exp,exp2,exp10,log,log2,log10,sin,cos,tanh,ceil,floor,trunc,rint}",
       lib::Pure{}},
      {"cuC{real,imag,add,sub,mul,div,abs,fma}{,f} cuConj{,f} cuComplex*To* dim3::*", lib::Pure{}},
  });
  return kModels;
}

} // namespace cudalaunch
