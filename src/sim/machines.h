#pragma once

#include <memory>

#include "sim/options.h"

namespace vole::sim {

class Machine;

std::unique_ptr<Machine> make_rp2040(const Options& options);
std::unique_ptr<Machine> make_nrf52840(const Options& options);
std::unique_ptr<Machine> make_bl602(const Options& options);

std::unique_ptr<Machine> make_lm3s6965evb(const Options& options);
std::unique_ptr<Machine> make_microbit(const Options& options);
std::unique_ptr<Machine> make_mps2_an386(const Options& options);
std::unique_ptr<Machine> make_virt(const Options& options);

}  // namespace vole::sim
