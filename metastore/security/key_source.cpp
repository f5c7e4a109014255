#include "security/key_source.h"

#include <absl/strings/strip.h>
#include <skep/wire/bytes.h>

#include "base/error.h"
#include "base/log.h"
#include "security/download.h"

namespace skep::security {
namespace {

constexpr std::chrono::minutes kRefreshInterval(5);
// Anyone can send a token that names an unknown key.
constexpr std::chrono::seconds kSearchInterval(10);

std::string path_of(std::string_view place) {
  if (absl::ConsumePrefix(&place, "file:")) absl::ConsumePrefix(&place, "//");
  return std::string(place);
}

}  // namespace

KeySource::KeySource(std::string place, std::string authorities)
    : place_(std::move(place)), authorities_(std::move(authorities)) {
  refresh();
  if (place_.starts_with("http:"))
    log::warning("the keys for JWTs come without TLS from " + url_for_messages(place_));
}

bool KeySource::is_remote() const {
  return place_.starts_with("http://") || place_.starts_with("https://");
}

void KeySource::refresh() {
  next_refresh_ = Clock::now() + kRefreshInterval;
  std::string text =
      is_remote() ? download(place_, authorities_) : wire::read_whole_file(path_of(place_));
  if (!text_.empty() && text == text_) return;
  auto keys = std::make_shared<const KeySet>(text, url_for_messages(place_));
  text_ = std::move(text);
  const std::scoped_lock lock(keys_mutex_);
  keys_ = std::move(keys);
}

std::shared_ptr<const KeySet> KeySource::keys(bool is_missed) {
  // Those whose key is known do not wait for another's download.
  std::unique_lock turn(refresh_mutex_, std::try_to_lock);
  if (!turn && (is_missed || !is_remote())) turn.lock();
  if (turn && (!is_remote() || Clock::now() >= (is_missed ? next_search_ : next_refresh_))) {
    try {
      refresh();
      is_failing_ = false;
    } catch (const Error& error) {
      if (!std::exchange(is_failing_, true))
        log::error(absl::StrCat(error.what(), "; the last keys stay in use"));
    }
    if (is_missed) next_search_ = Clock::now() + kSearchInterval;
  }
  const std::scoped_lock lock(keys_mutex_);
  return keys_;
}

}  // namespace skep::security
