#pragma once

#include <algorithm>

#include "base/error.h"
#include "transfer/walk.h"

namespace skep::transfer {

/// What a walk does with the objects that it meets: copy the missing ones, or compare.
class Pass {
 public:
  /// Without a target it compares.
  Pass(Direction direction, Target* target, Report& report)
      : direction_(direction), target_(target), report_(report) {}

  [[nodiscard]] bool copies() const { return target_ != nullptr; }
  [[nodiscard]] Target& target() const { return *target_; }

  /// Runs `work`. If that fails, reports it under this name and returns false.
  bool attempt(Kind kind, std::string_view name, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (is_interruption(error)) throw;
      if (copies()) {
        report_.not_copied(word_for(kind), name, error.what());
      } else {
        report_.not_compared(kind, name, error.what());
      }
      return false;
    }
  }

  /// `present` is null if the target lacks it. Returns whether the target has it now.
  template <class Object>
  bool settle(Kind kind, const std::string& name, const Object& wanted, const Object* present) {
    if (!copies()) {
      compare(kind, name, wanted, present);
    } else if (present == nullptr) {
      return attempt(kind, name, [&] {
        target_->add(wanted);
        report_.copied(kind, 1);
      });
    }
    return present != nullptr;
  }

  template <class Object>
  void settle_each(Kind kind, const Named<Object>& wanted, const Named<Object>& present) {
    for (const auto& [name, object] : wanted) settle(kind, name, object, find(present, name));
  }

  /// The same, but `add` takes a batch. Names are shown after `prefix`.
  template <class Object>
  void settle_batches(Kind kind, const std::string& prefix, const Named<Object>& wanted,
                      const Named<Object>& present, size_t batch_size, const auto& add) {
    Names names;
    std::vector<Object> batch;
    const auto flush = [&] {
      if (!batch.empty()) add_batch(kind, names, batch, add);
      names.clear();
      batch.clear();
    };
    for (const auto& [name, object] : wanted) {
      if (!copies()) {
        compare(kind, prefix + name, object, find(present, name));
      } else if (!present.contains(name)) {
        names.push_back(prefix + name);
        batch.push_back(object);
        if (batch.size() == batch_size) flush();
      }
    }
    flush();
  }

  /// Reports what only the target has. Each side is a set of names, or a map by name.
  void list_extra(Kind kind, const std::string& prefix, const auto& wanted, const auto& present) {
    if (copies()) return;
    for (const auto& entry : present) {
      if (!wanted.contains(name_in(entry))) report_.extra(kind, prefix + name_in(entry));
    }
  }

  template <class Object>
  static const Object* find(const Named<Object>& objects, const std::string& name) {
    const auto found = objects.find(name);
    return found == objects.end() ? nullptr : &found->second;
  }

 private:
  static std::string name_in(const std::string& name) { return name; }
  static std::string name_in(const auto& entry) { return entry.first; }

  template <class Object>
  void compare(Kind kind, const std::string& name, const Object& wanted, const Object* present) {
    if (present == nullptr) {
      report_.missing(kind, name);
    } else {
      report_.compared(kind, name, differences(wanted, *present, direction_));
    }
  }

  /// A batch that is refused is tried again one by one, so that a bad object holds back no other.
  template <class Object>
  void add_batch(Kind kind, const Names& names, const std::vector<Object>& batch, const auto& add) {
    try {
      add(batch);
      report_.copied(kind, batch.size());
      return;
    } catch (const Error& error) {
      if (is_interruption(error)) throw;
    }
    for (size_t i = 0; i < batch.size(); ++i) {
      if (attempt(kind, names[i], [&] { add(std::vector<Object>{batch[i]}); }))
        report_.copied(kind, 1);
    }
  }

  Direction direction_;
  Target* target_;
  Report& report_;
};

}  // namespace skep::transfer
