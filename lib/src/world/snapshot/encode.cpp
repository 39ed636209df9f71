#include <algorithm>

#include "execution/require.hpp"
#include "world/snapshot/codec.hpp"
#include "world/snapshot/contact_fields.hpp"

namespace hooke::detail {
namespace {

class Encoder {
 public:
  explicit Encoder(const std::function<void(ByteSpan)>& write) : write_(write) {}

  void operator()(Field /*field*/, const auto& value) { put(value); }

  void flush() {
    write_({buffer_.data(), used_});
    used_ = 0;
  }

 private:
  std::uint8_t* room_for(std::size_t size) {
    if (used_ + size > buffer_.size()) flush();
    used_ += size;
    return &buffer_[used_ - size];
  }

  template <std::size_t Width>
  void put_bytes(std::uint64_t value) {
    store_bytes<Width>(room_for(Width), value);
  }

  void put(const Fix128& x) {
    const std::uint64_t fraction = x.fraction();
    const auto whole = static_cast<std::uint64_t>(x.whole());
    std::uint8_t* to = room_for(16);
    store_bytes<8>(to, fraction);
    store_bytes<8>(to + 8, whole);
  }

  void put(const Long& x) { put_bytes<8>(x.value); }
  void put(const bool& flag) { put_bytes<1>(flag ? 1 : 0); }
  void put(const int& x) { put_bytes<4>(static_cast<std::uint32_t>(x)); }

  template <std::unsigned_integral T>
  void put(const T& x) {
    require(std::in_range<std::uint32_t>(x), "a snapshot's counts must be below 2³²");
    put_bytes<4>(x);
  }

  template <Enumeration T>
  void put(const T& choice) {
    const auto code = static_cast<std::size_t>(choice);
    require(code < names_of(choice).size(), "an enumeration has a value that is none of its own");
    put_bytes<1>(code);
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class... T>
  void put(const std::variant<T...>& value) {
    put_bytes<1>(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

  template <class T, std::size_t N>
  void put(const std::array<T, N>& items) {
    for (const T& item : items) put(item);
  }

  template <class T>
  void put(const std::vector<T>& list) {
    put_list(list);
  }

  template <class T>
  void put(const Viewed<T>& list) {
    put_list(list);
  }

  template <class T>
  void put(const Slot<T>& slot) {
    if (slot.item) return put(*slot.item);
    std::fill_n(room_for(kRemovedSize), kRemovedSize, 0xFF);
  }

  template <class T>
  void put(const Extras<T>& extras) {
    put(extras.items);
  }

  template <class T>
  void put(const Extra<T>& extra) {
    put(extra.index);
    put(extra.value);
  }

  void put(const Tail& tail) {
    if (!tail.turns.empty() || tail.needs_format_3()) put(tail.turns);
    if (tail.needs_format_3()) put(tail.additions);
    if (!tail.contact.empty()) put(tail.contact);
  }

  void put_list(const auto& list) {
    put(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) put(list[i]);
  }

  template <class T>
  void put(const T& record) {
    fields(*this, record);
  }

  const std::function<void(ByteSpan)>& write_;
  std::array<std::uint8_t, 4096> buffer_{};
  std::size_t used_ = 0;
};

}  // namespace

void encode(const Contents<Viewed>& contents, const std::function<void(ByteSpan)>& write) {
  Encoder encoder(write);
  fields(encoder, contents);
  encoder.flush();
}

}  // namespace hooke::detail
