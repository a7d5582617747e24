# An installation is bin/vole and share/vole, and may be moved as a whole.
install(TARGETS vole DESTINATION bin)
install(DIRECTORY firmware goroot targets DESTINATION share/vole)
install(DIRECTORY docs/ examples DESTINATION share/doc/vole)
install(FILES LICENSE NOTICE.md DESTINATION share/doc/vole)

# The Go that `make` found serves where the user's PATH has none. Packages go to other computers, and leave it out.
install(CODE "
  if(EXISTS \"${CMAKE_BINARY_DIR}/share/vole/go\" AND NOT CMAKE_INSTALL_PREFIX MATCHES _CPack_Packages
     AND NOT \"\$ENV{DESTDIR}\" MATCHES _CPack_Packages)
    file(REAL_PATH \"${CMAKE_BINARY_DIR}/share/vole/go\" goroot)
    file(CREATE_LINK \"\${goroot}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/vole/go\" SYMBOLIC)
  endif()")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Vole authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Go, C and C++ toolchain and kernel for microcontrollers")
set(CPACK_PACKAGE_DESCRIPTION "Compiling Go also needs Go 1.26 on the PATH.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libllvm22, libclang1-22, libc++-22-dev, libgmp10, libgmpxx4ldbl, \
libicu72, libpugixml1v5, libtomlplusplus3, libzstd1, zlib1g, picolibc-arm-none-eabi, picolibc-riscv64-unknown-elf, \
gcc-arm-none-eabi, gcc-riscv64-unknown-elf")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qemu-system-arm, qemu-system-misc")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb-multiarch, openocd")
include(CPack)
