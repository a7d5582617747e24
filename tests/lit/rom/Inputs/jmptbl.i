# library  function  [patch]
rom   rom_lib_init
test  next_ticket
reserved
test  scale        patch
test  scale_twice
test  area
test  add_up
