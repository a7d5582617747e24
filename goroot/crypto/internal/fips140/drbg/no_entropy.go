package drbg

import "crypto/internal/sysrand"

func readFromEntropy(b []byte) { sysrand.Read(b) }
