#include "counted_heap.hpp"

#include <cstdlib>
#include <new>

using hooke::tests::heap;

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  heap.bytes += size;
  if (heap.allocations++ >= heap.memory_ends_at) return nullptr;
  return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
