#pragma once

// Each family registers its benchmarks, and afterwards prints its part of the summary from those
// that ran. A summary returns false if it shows a missed target.

#include "recorder.hpp"

namespace bench {

void register_versus_engines();
bool summarise_versus_engines(const Recorder& recorder);

void register_threads();
bool summarise_threads(const Recorder& recorder);

void register_methods();
void summarise_methods(const Recorder& recorder);

void register_mechanisms();
bool summarise_mechanisms(const Recorder& recorder);

void register_solids();
bool summarise_solids(const Recorder& recorder);

void register_scaling();
bool summarise_scaling(const Recorder& recorder);

void register_contacts();
void summarise_contacts(const Recorder& recorder);

void register_collisions();
bool summarise_collisions(const Recorder& recorder);

void register_versus_double();
bool summarise_versus_double(const Recorder& recorder);

void register_arithmetic();
void summarise_arithmetic(const Recorder& recorder);

}  // namespace bench
