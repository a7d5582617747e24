#include "heap/tags.h"

namespace vole::heap {

Granule start_of(Granule granule) {
  for (;; --granule) {
    const Tags kinds = kinds_in(tags_up_to(granule));
    if (kinds >> last_tag_shift != inside) return granule;
    if (kinds == 0) granule = first_in_block(granule);
  }
}

Granule end_of(Granule granule) {
  Tags kinds = kinds_in(tags_from(++granule));
  while (kinds == 0) {
    granule = last_in_block(granule) + 1;
    kinds = kinds_in(tags_of(block_of(granule)));
  }
  for (; (kinds & kind_mask) == inside; kinds >>= tag_bits) ++granule;
  return granule;
}

}  // namespace vole::heap
