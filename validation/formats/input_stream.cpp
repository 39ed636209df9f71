#include "formats/input_stream.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include "formats/text_file.hpp"
#include "scene/source.hpp"

namespace validation {

InputStream::InputStream(std::string file)
    : file_(std::move(file)), stream_(std::fopen(file_.c_str(), "rbe"), std::fclose) {
  if (!stream_) fail();
  next();
}

InputStream::InputStream(std::string name, std::string& bytes)
    : file_(std::move(name)), stream_(fmemopen(bytes.data(), bytes.size(), "rb"), std::fclose) {
  if (!stream_) fail();
  next();
}

void InputStream::fail() const {
  throw error_at(file_, 0, "cannot be read: " + std::generic_category().message(errno));
}

std::string InputStream::next() {
  std::string block(1 << 16, '\0');
  block.resize(std::fread(block.data(), 1, block.size(), stream_.get()));
  if (std::ferror(stream_.get()) != 0) fail();
  return std::exchange(block_, std::move(block));
}

std::string InputStream::rest(std::size_t most) {
  std::string bytes;
  bytes.reserve(check_file_size(file_, most));
  while (!block_.empty()) {
    check_size(file_, bytes.size() + block_.size(), most);
    bytes += next();
  }
  return bytes;
}

}  // namespace validation
