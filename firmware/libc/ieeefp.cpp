// System V's names for the floating-point environment. Each setter returns the former setting.
#include <fenv.h>
#include <ieeefp.h>

#if defined(__riscv_flen) || defined(__ARM_FP)

namespace {

struct Flag {
  fp_except system_v;
  int standard;
};

constexpr Flag flags[] = {{FP_X_INV, FE_INVALID},
                          {FP_X_DX, FE_DIVBYZERO},
                          {FP_X_OFL, FE_OVERFLOW},
                          {FP_X_UFL, FE_UNDERFLOW},
                          {FP_X_IMP, FE_INEXACT}};
// In the order of FP_RN, FP_RM, FP_RP and FP_RZ.
constexpr int roundings[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};

}  // namespace

fp_rnd fpgetround() {
  for (fp_rnd mode = FP_RN; mode <= FP_RZ; ++mode) {
    if (roundings[mode] == fegetround()) return mode;
  }
  return -1;
}

fp_rnd fpsetround(fp_rnd mode) {
  const fp_rnd former = fpgetround();
  return mode >= FP_RN && mode <= FP_RZ && fesetround(roundings[mode]) == 0 ? former : -1;
}

fp_except fpgetsticky() {
  fp_except raised = 0;
  for (const Flag& flag : flags) raised |= fetestexcept(flag.standard) != 0 ? flag.system_v : 0;
  return raised;
}

fp_except fpsetsticky(fp_except raised) {
  const fp_except former = fpgetsticky();
  fexcept_t wanted = 0;
  for (const Flag& flag : flags) wanted |= (raised & flag.system_v) != 0 ? flag.standard : 0;
  fesetexceptflag(&wanted, FE_ALL_EXCEPT);
  return former;
}

#else

// Arithmetic in software rounds to nearest, and keeps no flags.
fp_rnd fpgetround() { return FP_RN; }
fp_rnd fpsetround(fp_rnd mode) { return mode == FP_RN ? FP_RN : -1; }
fp_except fpgetsticky() { return 0; }
fp_except fpsetsticky(fp_except /*raised*/) { return 0; }

#endif

// None of these CPUs can trap on a floating-point exception.
fp_except fpgetmask() { return 0; }
fp_except fpsetmask(fp_except /*trapping*/) { return 0; }
