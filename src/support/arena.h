#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace vole {

// Owns objects that point at each other freely and all die together. Addresses never change.
class Arena {
 public:
  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    T* object = new T(std::forward<Arguments>(arguments)...);
    objects_.emplace_back(object, [](void* owned) { delete static_cast<T*>(owned); });
    return object;
  }

 private:
  std::vector<std::unique_ptr<void, void (*)(void*)>> objects_;
};

}  // namespace vole
