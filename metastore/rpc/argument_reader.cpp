#include "rpc/argument_reader.h"

#include <algorithm>

namespace skep::rpc {
namespace {

namespace protocol = apache::thrift::protocol;

[[noreturn]] void wrong_list() {
  throw protocol::TProtocolException("a request has a list of the wrong type");
}

}  // namespace

void ArgumentReader::start(const Message& message, bool is_trial) {
  setContainerSizeLimit(MessageReader::kMaxContainerSize);  // Thrift multiplies a size in an `int`.
  trans_->reset(message.body);
  message_ = &message;
  is_trial_ = is_trial;
  open_lists_.clear();
}

std::uint32_t ArgumentReader::readListBegin_virt(protocol::TType& type, std::uint32_t& size) {
  const std::uint32_t bytes = readListBegin(type, size);
  const bool is_plain = type != protocol::T_STRUCT;
  // Reading one type as another can bring to light a length that the walk took for data.
  if (size > (is_plain ? message_->largest_plain_list : message_->structs)) wrong_list();
  const std::uint32_t shown = is_plain && is_trial_ ? std::min(size, 1U) : size;
  open_lists_.push_back({type, size - shown});
  size = shown;
  return bytes;
}

std::uint32_t ArgumentReader::readListEnd_virt() {
  const OpenList list = open_lists_.back();
  open_lists_.pop_back();
  for (std::uint32_t element = 0; element < list.withheld; ++element) skip(list.type);
  return 0;
}

std::uint32_t ArgumentReader::readStructBegin_virt(std::string& /*name*/) {
  if (!open_lists_.empty() && open_lists_.back().type != protocol::T_STRUCT) wrong_list();
  return 0;
}

}  // namespace skep::rpc
