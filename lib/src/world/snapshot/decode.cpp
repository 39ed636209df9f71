#include <algorithm>

#include "world/snapshot/codec.hpp"
#include "world/snapshot/contact_fields.hpp"

namespace hooke::detail {
namespace {

class Decoder {
 public:
  Decoder(ByteSpan bytes, std::uint32_t format) : rest_(bytes), format_(format) {}

  void operator()(Field field, auto& value) {
    field_ = field;
    get(value);
  }

  void finish() const {
    if (!rest_.empty()) refuse_nonsense(std::to_string(rest_.size()) + " bytes follow its world");
  }

 private:
  [[noreturn, gnu::cold]] void refuse(const std::string& reason) const {
    const std::string owner =
        kind_ == nullptr ? "" : std::string(kind_) + " " + std::to_string(index_) + ": ";
    refuse_nonsense(owner + reason);
  }

  [[nodiscard]] std::string subject() const {
    return field_.kind == nullptr ? field_.name : std::string("the ") + field_.kind + " count";
  }

  const std::uint8_t* take(std::size_t size) {
    if (rest_.size() < size) refuse("the bytes run out before its counts are met");
    const std::uint8_t* start = rest_.data();
    rest_ = rest_.subspan(size);
    return start;
  }

  std::size_t choice_among(std::size_t count) {
    const std::size_t code = *take(1);
    if (code >= count) refuse(subject() + " has the unknown code " + std::to_string(code));
    return code;
  }

  std::uint32_t word() { return static_cast<std::uint32_t>(load_bytes<4>(take(4))); }

  void get(Fix128& x) {
    const std::uint8_t* from = take(16);
    x = Fix128::from_bits(static_cast<std::int64_t>(load_bytes<8>(from + 8)), load_bytes<8>(from));
  }

  void get(Long& x) { x.value = load_bytes<8>(take(8)); }
  void get(bool& flag) { flag = choice_among(2) == 1; }
  void get(int& x) { x = static_cast<std::int32_t>(word()); }

  template <std::unsigned_integral T>
  void get(T& x) {
    x = word();
  }

  template <Enumeration T>
  void get(T& choice) {
    choice = static_cast<T>(choice_among(names_of(choice).size()));
  }

  template <class T>
  void get(std::optional<T>& value) {
    value.reset();
    if (choice_among(2) == 1) get(value.emplace());
  }

  template <class... T>
  void get(std::variant<T...>& value) {
    const std::size_t chosen = choice_among(sizeof...(T));
    std::size_t index = 0;
    ((index++ == chosen ? get(value.template emplace<T>()) : void()), ...);
  }

  template <class T, std::size_t N>
  void get(std::array<T, N>& items) {
    for (T& item : items) get(item);
  }

  template <class T>
  void get(std::vector<T>& list) {
    const Field field = field_;
    const std::size_t count = word();
    if (count > rest_.size()) {
      refuse(subject() + " claims " + std::to_string(count) + " items, with " +
             std::to_string(rest_.size()) + " bytes left");
    }
    // The count may still be a lie, so believe it only up to a few times the bytes that are left.
    list.reserve(std::min(count, rest_.size() / sizeof(T) * 3));
    const bool outermost = kind_ == nullptr;
    if (outermost) kind_ = field.kind;
    for (std::size_t i = 0; i < count; ++i) {
      if (outermost) index_ = i;
      get(list.emplace_back());
    }
    if (outermost) kind_ = nullptr;
  }

  template <class T>
  void get(Slot<T>& slot) {
    const bool is_removed = format_ >= 3 && rest_.size() >= kRemovedSize &&
                            std::all_of(rest_.data(), rest_.data() + kRemovedSize,
                                        [](std::uint8_t byte) { return byte == 0xFF; });
    if (!is_removed) return get(slot.item.emplace());
    take(kRemovedSize);
  }

  // Each is named by its own index, and not by its place in the list.
  template <class T>
  void get(Extras<T>& extras) {
    const char* kind = field_.kind;
    for (std::size_t left = word(); left > 0; --left) {
      const std::size_t index = word();
      kind_ = kind;
      index_ = index;
      if (!extras.items.empty() && index <= extras.items.back().index)
        refuse("what format 4 adds to it is out of order, or repeated");
      T value;
      get(value);
      if (value.empty()) refuse("what format 4 adds to it is there, but empty");
      extras.add(index, value);
      kind_ = nullptr;
    }
  }

  // An empty last part is refused, so that a world has only one form.
  void get(Tail& tail) {
    const auto has_more = [this] { return rest_.size() >= sizeof(std::uint32_t); };
    if (format_ < 2 || !has_more()) return;
    (*this)("turns", tail.turns);
    const bool has_additions = format_ >= 3 && has_more();
    if (has_additions) get(tail.additions);
    if (format_ >= 4 && has_more()) {
      get(tail.contact);
      if (tail.contact.empty()) refuse("what format 4 adds is there, but empty");
    }
    if (tail.needs_format_3()) return;
    if (tail.turns.empty()) refuse("its list of turns is there, but empty");
    if (has_additions) refuse("what format 3 adds is there, but empty");
  }

  template <class T>
  void get(T& record) {
    fields(*this, record);
  }

  ByteSpan rest_;
  std::uint32_t format_;
  // Where it is, for a refusal.
  Field field_ = "";
  const char* kind_ = nullptr;
  std::size_t index_ = 0;
};

}  // namespace

void refuse_nonsense(const std::string& reason) {
  throw SnapshotError(SnapshotError::Cause::nonsense, "the snapshot makes no sense: " + reason);
}

Contents<Stored> decode(ByteSpan bytes, std::uint32_t format) {
  Contents<Stored> contents;
  Decoder decoder(bytes, format);
  fields(decoder, contents);
  decoder.finish();
  Additions& additions = contents.tail.additions;
  if (!contents.tail.needs_format_3()) additions.materials.resize(contents.deformables.size());
  if (additions.materials.size() != contents.deformables.size())
    refuse_nonsense("each deformable needs one stiffness_damping");
  return contents;
}

}  // namespace hooke::detail
