//go:build cgo

package main

import (
	/*
		#include "shared.h"
		static int own(void) { return 2; }
	*/
	"C"
)

func ownOfSecondFile() C.int { return C.own() }

func width(pair C.struct_Pair) C.int { return pair.high - pair.low }
