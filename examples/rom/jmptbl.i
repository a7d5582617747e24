# picolibc's formatting and mathematics, and a function of our own.
# Once the ROM has shipped, no line may move or go: fill a reserved slot, or add to the end.
rom  rom_lib_init
c    snprintf
c    vsnprintf
c    qsort
reserved
m    sin
m    cos
m    atan2
m    sqrt
reserved
geo  earth_radius   patch
geo  distance
