# A table.
rom rom_lib_init
c	snprintf # with a comment
reserved
geo earth_radius patch
include "more.i"
more first
include ./last.i
more second patch
