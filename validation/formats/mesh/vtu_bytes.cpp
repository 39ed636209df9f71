#include "formats/mesh/vtu_bytes.hpp"

#include <zlib.h>

#include <algorithm>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cctype>
#include <iterator>
#include <utility>
#include <vector>

#include "scene/source.hpp"

namespace validation::mesh_formats {
namespace {

// Deflate cannot shrink anything by more than this, so a size that is larger still is false.
constexpr std::uint64_t kBestCompression = 1032;

class PackedArray {
 public:
  PackedArray(VtuPacking& packing, std::string_view data, bool is_base64, const std::string& file,
              std::size_t line)
      : packing_(packing), data_(data), is_base64_(is_base64), file_(file), line_(line) {}

  std::string plain() { return take(allowed(sizes(1)[0])); }

  std::string inflated() {
    const std::vector<std::uint64_t> header = sizes(3);
    const std::vector<std::uint64_t> blocks = sizes(header[0]);
    std::string bytes;
    for (const std::uint64_t& packed_size : blocks) {
      const bool is_partial = &packed_size == &blocks.back() && header[2] > 0;
      const std::uint64_t size = allowed(header[is_partial ? 2 : 1]);
      inflate(take(allowed_to_read(packed_size)), size, bytes);
    }
    return bytes;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw error_at(file_, line_, cause); }

  std::uint64_t allowed(std::uint64_t size) {
    if (size > packing_.bytes_left)
      refuse("the arrays are " + limits::over(limits::kUnpackedBytes, "bytes once unpacked"));
    packing_.bytes_left -= size;
    return size;
  }

  // Many arrays may name the same appended bytes, so what is read counts as well as what is made.
  std::uint64_t allowed_to_read(std::uint64_t count, std::size_t each = 1) {
    if (count > (data_.size() + decoded_.size()) / each) refuse("the array is cut off");
    return allowed(count * each);
  }

  std::vector<std::uint64_t> sizes(std::uint64_t count) {
    Scanner header(take(allowed_to_read(count, packing_.header_size)), packing_.byte_order, file_,
                   line_);
    std::vector<std::uint64_t> values(count);
    for (std::uint64_t& value : values) value = header.whole("a size", packing_.header_size);
    return values;
  }

  std::string take(std::uint64_t size) {
    if (!is_base64_) {
      if (size > data_.size()) refuse("the array is cut off");
      const std::string_view bytes = data_.substr(0, size);
      data_.remove_prefix(size);
      return std::string(bytes);
    }
    while (decoded_.size() < size) decode_group();
    std::string rest = decoded_.substr(size);
    decoded_.resize(size);
    return std::exchange(decoded_, std::move(rest));
  }

  // Four letters at a time, since some writers pad the header apart from the data and some do not.
  void decode_group() {
    namespace iterators = boost::archive::iterators;
    using Decoded = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    std::string group;
    for (; group.size() < 4; data_.remove_prefix(1)) {
      if (data_.empty()) refuse("the array is cut off");
      if (std::isspace(static_cast<unsigned char>(data_.front())) == 0) group += data_.front();
    }
    const std::size_t letters = std::min(group.find('='), group.size());
    if (letters < 2) refuse("the array is not valid base64");
    try {
      std::copy_n(Decoded(group.data()), letters - 1, std::back_inserter(decoded_));
    } catch (const iterators::dataflow_exception&) {
      refuse("the array is not valid base64");
    }
  }

  void inflate(const std::string& packed, std::uint64_t size, std::string& bytes) const {
    const auto damaged = [&] { refuse("the array's compressed data is damaged"); };
    if (size > kBestCompression * packed.size()) damaged();
    const std::size_t start = bytes.size();
    bytes.resize(start + size);
    uLongf made = size;
    const int status = uncompress(reinterpret_cast<Bytef*>(bytes.data() + start), &made,
                                  reinterpret_cast<const Bytef*>(packed.data()), packed.size());
    if (status != Z_OK || made != size) damaged();
  }

  VtuPacking& packing_;
  std::string_view data_;
  bool is_base64_;
  const std::string& file_;
  std::size_t line_;
  std::string decoded_;  // from base64, and not yet taken
};

}  // namespace

std::string VtuPacking::unpack(std::string_view data, bool is_base64, const std::string& file,
                               std::size_t line) {
  PackedArray array(*this, data, is_base64, file, line);
  return is_compressed ? array.inflated() : array.plain();
}

}  // namespace validation::mesh_formats
