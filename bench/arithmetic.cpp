// The throughput of each public operation, on operands that use all 64 bits of their fractions.

#include <random>

#include "families.hpp"
#include "hooke/quat.hpp"
#include "table.hpp"

namespace bench {
namespace {

using hooke::Fix128;
using hooke::Quat;
using hooke::Vec3;

struct Operands {
  Fix128 a;  // positive
  Fix128 b;
  Fix128 c;
  Vec3 u;
  Vec3 v;
  Quat q;
};

// Few enough for the first-level cache.
std::vector<Operands> make_operands() {
  std::mt19937_64 bits;
  const auto number = [&] {
    const auto whole = static_cast<std::int64_t>(bits() % 200) - 100;
    return Fix128::from_bits(whole, bits());
  };
  const auto vector = [&] { return Vec3{number(), number(), number()}; };
  std::vector<Operands> all(128);
  for (Operands& each : all) {
    each = {abs(number()), number(), number(),
            vector(),      vector(), normalized(Quat{number(), number(), number(), number()})};
  }
  return all;
}

struct Operation {
  std::string name;
  void (*time)(benchmark::State&);
};

/// `Apply` is a lambda that captures nothing, so that the timed loop can inline it.
template <class Apply>
Operation operation(const char* name, Apply /*apply*/) {
  return {name, [](benchmark::State& state) {
            const std::vector<Operands> all = make_operands();
            while (state.KeepRunning()) {
              for (const Operands& each : all) benchmark::DoNotOptimize(Apply()(each));
            }
            record_time_each(state, static_cast<double>(all.size()));
          }};
}

std::vector<Operation> operations() {
  return {operation("add", [](const Operands& x) { return x.a + x.b; }),
          operation("subtract", [](const Operands& x) { return x.a - x.b; }),
          operation("multiply", [](const Operands& x) { return x.a * x.b; }),
          operation("divide", [](const Operands& x) { return x.a / x.b; }),
          operation("mul_div", [](const Operands& x) { return mul_div(x.a, x.b, x.c); }),
          operation("sqrt", [](const Operands& x) { return sqrt(x.a); }),
          operation("atan2", [](const Operands& x) { return atan2(x.b, x.c); }),
          operation("dot", [](const Operands& x) { return dot(x.u, x.v); }),
          operation("cross", [](const Operands& x) { return cross(x.u, x.v); }),
          operation("length", [](const Operands& x) { return length(x.u); }),
          operation("normalized", [](const Operands& x) { return normalized(x.u); }),
          operation("rotate", [](const Operands& x) { return rotate(x.q, x.u); })};
}

std::string benchmark_name(const Operation& operation) { return "arithmetic/" + operation.name; }

}  // namespace

void register_arithmetic() {
  for (const Operation& each : operations())
    benchmark::RegisterBenchmark(benchmark_name(each).c_str(), each.time);
}

void summarise_arithmetic(const Recorder& recorder) {
  Table table("Arithmetic", {"operation", "ns"});
  for (const Operation& each : operations()) {
    if (const auto time = recorder.figure(benchmark_name(each)))
      table.print({"`" + each.name + "`", time->text(1e9)});
  }
}

}  // namespace bench
